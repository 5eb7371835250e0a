package dev.dimload.action.status;

import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.MessageText;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that needs a person's attention. Its cause and advice are sentences, without passwords.
 *
 * @param feed null for what belongs to no feed
 * @param subject the file, route or other thing that it is about
 * @param load the load that tells more
 */
public record Concern(
        Kind kind,
        @Nullable String feed,
        String subject,
        String cause,
        String advice,
        @Nullable Long load) {
    /** In the order of the list: what stops the most comes first. */
    public enum Kind {
        DATABASE("database"),
        FEED_FILE("wrong feed file"),
        TODO("to do"),
        BLOCKED("blocked"),
        ROUTE("route fails"),
        OVERDUE("overdue"),
        STALLED("not picked up"),
        NO_MARKER("no marker"),
        FAILED_LOAD("load failed"),
        FAILED_FILE("failed"),
        STRAY_FILE("will not load");

        private final String words;

        Kind(String words) {
            this.words = words;
        }

        /** For people. */
        public String words() {
            return words;
        }

        /** For scripts. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Concern {
        cause = MessageText.sentence(cause);
        advice = MessageText.sentence(advice);
    }

    Concern(Kind kind, @Nullable String feed, String subject, String cause, String advice) {
        this(kind, feed, subject, cause, advice, null);
    }

    public boolean isAbout(LoadRecord other) {
        return load != null && load == other.id();
    }

    public static String headline(List<Concern> all) {
        return all.isEmpty()
                ? "Nothing needs attention"
                : MessageText.count(all.size(), "thing") + (all.size() == 1 ? " needs" : " need") + " attention";
    }
}
