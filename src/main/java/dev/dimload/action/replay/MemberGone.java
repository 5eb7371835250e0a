package dev.dimload.action.replay;

import dev.dimload.problem.Refusal;

/**
 * Undo would bring back facts that point at a member which was itself undone meanwhile. Only their files still have its
 * key, so it takes a replay of all the feed's other loads.
 */
public final class MemberGone extends Refusal {
    private static final long serialVersionUID = 1L;

    private final long load;

    MemberGone(long load, String dimension) {
        super("the facts from before load %d point at members that %s no longer has", load, dimension);
        this.load = load;
    }

    public long load() {
        return load;
    }
}
