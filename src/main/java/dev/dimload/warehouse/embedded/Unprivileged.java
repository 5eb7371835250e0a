package dev.dimload.warehouse.embedded;

import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/** PostgreSQL refuses to run as root. This finds the command that runs it as someone else. */
final class Unprivileged {
    private static final int ROOT = 0;
    private static final int NOBODY = 65_534;

    /** This is tried first, because no file has to change its owner, and the server can still enter root's folders. */
    private static final List<String> IN_NAMESPACE = List.of("unshare", "--user");

    private Unprivileged() {}

    /** The command to put before a program that works on the data folder. This may give the folder to "nobody". */
    static List<String> prefix(Path data) throws IOException {
        if (!"root".equals(System.getProperty("user.name")) || SystemUtils.IS_OS_WINDOWS) {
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
                    + "run dimload as an ordinary user, or " + EmbeddedServer.ALTERNATIVE);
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
            ProcessBuilder test = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
            return Programs.await(test.start()) == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    /** The folder itself changes last. If this is cut short, the folder is still root's, and the next start retries. */
    private static void giveToNobody(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.setAttribute(file, "unix:gid", NOBODY, LinkOption.NOFOLLOW_LINKS);
                Files.setAttribute(file, "unix:uid", NOBODY, LinkOption.NOFOLLOW_LINKS);
            }
        }
    }
}
