package dev.dimload.problem;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the stack traces of dimload's own bugs, without passwords. */
final class BugLog {
    private static final Logger LOG = LoggerFactory.getLogger(BugLog.class);

    /** A bug in a poll comes round every second, so each place in the code is logged once. */
    private static final Set<List<StackTraceElement>> LOGGED = ConcurrentHashMap.newKeySet();

    private BugLog() {}

    static void record(Throwable failure) {
        if (LOGGED.add(List.of(ExceptionUtils.getRootCause(failure).getStackTrace()))) {
            LOG.error(
                    "a bug in dimload: {}",
                    Secrets.hide(ExceptionUtils.getStackTrace(failure)).stripTrailing());
        }
    }
}
