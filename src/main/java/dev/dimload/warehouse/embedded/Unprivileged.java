package dev.dimload.warehouse.embedded;

import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.server.DatabaseSetting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL refuses to run as root. This finds the command that runs it as someone else. */
final class Unprivileged {
    private static final int ROOT = 0;
    private static final int NOBODY = 65_534;

    /** In a user namespace the files stay root's, and root's own folders stay open. */
    private static final List<String> IN_NAMESPACE = List.of("unshare", "--user");

    private Unprivileged() {}

    /** The words to put before a program that works on the data folder, which may change its owner for it. */
    static List<String> prefix(Path data) throws IOException {
        if (!"root".equals(System.getProperty("user.name")) || Programs.WINDOWS) {
            return List.of();
        }
        int owner = (Integer) Files.getAttribute(data, "unix:uid");
        if (owner == ROOT && canWrite(IN_NAMESPACE, data)) {
            return IN_NAMESPACE;
        }
        List<String> asUser =
                owner == ROOT ? as(NOBODY, NOBODY) : as(owner, (Integer) Files.getAttribute(data, "unix:gid"));
        if (!canWrite(asUser, data)) {
            throw new WrongSetup("PostgreSQL does not run as root, and neither unshare nor setpriv works here: "
                    + "run dimload as an ordinary user, or name a warehouse in " + DatabaseSetting.VARIABLE);
        }
        if (owner == ROOT) {
            giveToNobody(data);
        }
        return asUser;
    }

    /** Containers often have no user namespaces. The capability lets the user through folders such as /root. */
    private static List<String> as(int user, int group) {
        return List.of(
                "setpriv",
                "--reuid=" + user,
                "--regid=" + group,
                "--clear-groups",
                "--securebits=+no_setuid_fixup",
                "--inh-caps=+dac_override",
                "--ambient-caps=+dac_override");
    }

    private static boolean canWrite(List<String> prefix, Path data) {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of("test", "-w", data.toString()));
        try {
            return Programs.await(new ProcessBuilder(command)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start())
                    == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    /** The folder itself goes last, so that a change that was cut short is made again. */
    private static void giveToNobody(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.setAttribute(file, "unix:gid", NOBODY, LinkOption.NOFOLLOW_LINKS);
                Files.setAttribute(file, "unix:uid", NOBODY, LinkOption.NOFOLLOW_LINKS);
            }
        }
    }
}
