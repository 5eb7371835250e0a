package dev.dimload.problem;

import java.util.regex.Pattern;

/** Keeps passwords out of messages. */
public final class Secrets {
    private static final String MASK = "***";

    // Greedy, because people leave an @ or a slash in a password unencoded.
    private static final Pattern IN_AUTHORITY = Pattern.compile("(://[^\\s:/]*:)(?!\\d+[/;?][^\\s@]*=)\\S*@");
    private static final Pattern IN_ORACLE_URL = Pattern.compile("(jdbc:oracle:\\w+:[^\\s/@]+/)\\S*@");
    private static final Pattern IN_SETTING =
            Pattern.compile("(?i)((?:password|passwd|passphrase|pwd|secret|token)\\s{0,8}=\\s{0,8})"
                    + "(?:'(?:\\\\.|[^'\\\\])*+'|\"[^\"]*\"|\\{(?:}}|[^}])*+}|RAW\\([^)]*\\)|[^\\s&;]+)");

    private Secrets() {}

    /** Masks the passwords in any URLs and {@code key=value} settings that the text holds. */
    public static String hide(String text) {
        String hidden = IN_SETTING.matcher(text).replaceAll("$1" + MASK);
        hidden = IN_AUTHORITY.matcher(hidden).replaceAll("$1" + MASK + "@");
        return IN_ORACLE_URL.matcher(hidden).replaceAll("$1" + MASK + "@");
    }
}
