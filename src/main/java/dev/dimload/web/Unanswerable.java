package dev.dimload.web;

/** A request for something that is not there, or that makes no sense. */
final class Unanswerable extends RuntimeException {
    private final Notice notice;

    Unanswerable(Notice notice) {
        super(notice.text());
        this.notice = notice;
    }

    Notice notice() {
        return notice;
    }
}
