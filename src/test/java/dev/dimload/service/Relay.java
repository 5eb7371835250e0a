package dev.dimload.service;

import static dev.dimload.service.Scene.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.IOUtils;

/** A loopback proxy before the test's database, which can go down, or keep back the answer to a load's commit. */
final class Relay implements AutoCloseable {
    private final URI target;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean armed = new AtomicBoolean();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile boolean keptBack;
    private volatile boolean down;

    private Relay(String url) throws IOException {
        target = URI.create(url);
        inBackground(this::accept);
    }

    static Relay before(Scene scene) throws IOException {
        Relay relay = scene.closing(new Relay(scene.home.database().url()));
        scene.useDatabase("postgresql://%s@127.0.0.1:%d%s?sslmode=disable"
                .formatted(relay.target.getRawUserInfo(), relay.listener.getLocalPort(), relay.target.getRawPath()));
        return relay;
    }

    void keepBackNextCommit() {
        armed.set(true);
    }

    /** The server has then committed, and the client has not heard so. */
    void awaitCommit() {
        until(() -> keptBack);
    }

    void cut() {
        sockets.forEach(IOUtils::closeQuietly);
    }

    void down() {
        down = true;
        cut();
    }

    void awaitRefusals(int count) {
        until(() -> refused.get() >= count);
    }

    void up() {
        down = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            if (down) {
                refused.incrementAndGet();
                client.close();
            } else {
                Socket server = new Socket(target.getHost(), target.getPort());
                sockets.addAll(List.of(client, server));
                inBackground(() -> pass(client, server, false));
                inBackground(() -> pass(server, client, true));
            }
        }
    }

    private Void pass(Socket from, Socket to, boolean answers) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            boolean wrote = false;
            boolean mute = false;
            for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                String text = answers ? new String(buffer, 0, read, ISO_8859_1) : "";
                wrote |= armed.get() && text.contains("INSERT 0 ");
                if (wrote && text.contains("COMMIT\0") && armed.getAndSet(false)) {
                    mute = true;
                    keptBack = true;
                }
                if (!mute) {
                    to.getOutputStream().write(buffer, 0, read);
                }
            }
            return null;
        }
    }

    // Each of these ends with an exception when its socket is closed, and the task swallows that.
    private static void inBackground(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work), "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
