package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.List;

/** The pages' addresses. */
public final class Links {
    private Links() {}

    public static String feed(String feed) {
        return "/feeds/" + feed;
    }

    public static String load(long id) {
        return "/loads/" + id;
    }

    static String member(String feed, List<String> key) {
        return key.stream()
                .map(part -> "key=" + URLEncoder.encode(part, UTF_8))
                .collect(joining("&", feed(feed) + "/member?", ""));
    }
}
