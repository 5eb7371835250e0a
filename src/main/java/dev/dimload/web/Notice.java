package dev.dimload.web;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;

/** A page that only says why there is nothing else to show. */
public record Notice(int status, String title, String text) {

    static Notice notFound(String text) {
        return new Notice(404, "Not found", text);
    }

    static Notice of(Problem problem) {
        String reason = Words.sentence(problem.getMessage());
        return problem instanceof Outage
                ? new Notice(
                        503,
                        "The database is out of reach",
                        reason + " Files wait in the inbox, and load when it is back.")
                : new Notice(500, "This page cannot be shown", reason);
    }

    Reply reply() {
        return Reply.page(status, "notice", this);
    }
}
