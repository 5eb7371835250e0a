package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.feed.HomeSettings;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the page listens, and who may see it. It shows personal data, so only loopback may go without a password. */
public final class Access {
    private static final String VARIABLE = "DIMLOAD_WEB_PASSWORD";
    private static final String PROPERTY = "dimload.web.password";

    private final String host;
    private final InetAddress address;
    private final int port;
    private final byte[] password;

    private Access(String host, InetAddress address, int port, String password) {
        this.host = host;
        this.address = address;
        this.port = port;
        this.password = password.getBytes(UTF_8);
    }

    public static Access of(String host, int port, Path home, Map<String, String> env) {
        if (port < 1 || port > 65_535) {
            throw new WrongSetup("--port " + port + " is no port; give one from 1 to 65535, or 0 for no status page");
        }
        InetAddress address;
        try {
            address = InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new WrongSetup("--host " + MessageText.value(host) + " is no address or known name", e);
        }
        String password = new HomeSettings(home).find(VARIABLE, PROPERTY, env).orElse("");
        if (password.isEmpty() && !address.isLoopbackAddress()) {
            throw new WrongSetup("--host " + host + " would show the warehouse's data to other machines, so it needs a"
                    + " password: set " + VARIABLE + ", or " + PROPERTY + " in application.properties");
        }
        return new Access(host, address, port, password);
    }

    String address() {
        return address.getHostAddress();
    }

    int port() {
        return port;
    }

    String url() {
        return "http://" + (NetUtil.isValidIpV6Address(host) && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                + port;
    }

    /** A web site can point a name of its own at loopback, and would then read the page through a visitor's browser. */
    boolean answersTo(String name) {
        if (!address.isLoopbackAddress() || name.equalsIgnoreCase("localhost") || name.equalsIgnoreCase(host)) {
            return true;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
        return literal != null && literal.isLoopbackAddress();
    }

    boolean hasPassword() {
        return password.length > 0;
    }

    boolean admits(@Nullable String given) {
        // The comparison's time depends only on the length of its first argument, so it tells nothing of the password.
        return !hasPassword() || (given != null && MessageDigest.isEqual(given.getBytes(UTF_8), password));
    }
}
