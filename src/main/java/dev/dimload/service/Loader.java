package dev.dimload.service;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.ArchivedNames;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.WaitingFiles;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.Load;
import dev.dimload.load.LoadResult;
import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/** What all routes share: the home, the warehouse, the feeds in force, and the work in hand. */
public final class Loader {
    private final Path home;
    private final Database database;
    private final List<LoadListener> listeners = new CopyOnWriteArrayList<>();
    private final BlockedFeeds troubles = new BlockedFeeds();
    private final Map<Session, String> sessions = new ConcurrentHashMap<>();
    private final Set<Load> loads = ConcurrentHashMap.newKeySet();
    private final Map<String, WaitingFiles> waiting = new ConcurrentHashMap<>();
    private volatile Feeds feeds;
    private volatile boolean stopping;

    public Loader(Path home, Database database, Feeds feeds) {
        this.home = home;
        this.database = database;
        this.feeds = feeds;
    }

    public Path home() {
        return home;
    }

    public Database database() {
        return database;
    }

    public Feeds feeds() {
        return feeds;
    }

    public BlockedFeeds troubles() {
        return troubles;
    }

    public Inbox inbox(String feed) {
        return Inbox.of(home, feed);
    }

    /** The files that wait for a feed. It asks the ledger about names that look as if they came from the archive. */
    public WaitingFiles waiting(String feed) {
        return waiting.computeIfAbsent(
                feed,
                any -> new WaitingFiles(
                        inbox(feed), name -> read(session -> ArchivedNames.loadOf(new Ledger(session), feed, name))));
    }

    public void listen(LoadListener listener) {
        listeners.add(listener);
    }

    /** Runs work that changes nothing. */
    public <T> T read(Function<Session, T> work) {
        try (Session session = new Session(database)) {
            return work.apply(session);
        }
    }

    /** Runs work that commits for itself, while no other process or thread has the feed. */
    public <T> T holding(String feed, Function<Session, T> work) {
        try (Session session = new Session(database)) {
            sessions.put(session, feed);
            try {
                checkRunning();
                session.lockFeed(feed);
                return work.apply(session);
            } finally {
                sessions.remove(session);
            }
        }
    }

    public boolean isBusy(String feed) {
        return sessions.containsValue(feed);
    }

    public RowFeed feed(String name) {
        if (feeds.named(name) instanceof RowFeed feed) {
            return feed;
        }
        throw new WrongSetup(name + " is a calendar, which takes no files");
    }

    public List<LoadListener> listeners() {
        return listeners;
    }

    public LoadResult running(Load load, Supplier<LoadResult> work) {
        loads.add(load);
        try {
            checkRunning();
            return work.get();
        } finally {
            loads.remove(load);
        }
    }

    void reload(Feeds changed) {
        feeds = changed;
    }

    public boolean isStopping() {
        return stopping;
    }

    void checkRunning() {
        if (stopping) {
            throw new Outage("dimload is stopping");
        }
    }

    /** Makes the work in hand roll back, and tells whether all of it has. */
    boolean stop() {
        stopping = true;
        troubles.mute();
        loads.forEach(Load::halt);
        sessions.keySet().forEach(Session::cancel);
        return sessions.isEmpty();
    }
}
