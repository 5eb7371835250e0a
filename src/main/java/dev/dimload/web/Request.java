package dev.dimload.web;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.platform.http.vertx.HttpMessage;

/** What a visitor asked for: the named parts of the path, and the query. */
record Request(Message message, Map<String, List<String>> query) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    static Request of(Exchange exchange) {
        HttpMessage message = (HttpMessage) exchange.getMessage();
        return new Request(
                message,
                QueryStringDecoder.builder()
                        .semicolonIsNormalChar(true)
                        .build(message.getRequest().uri())
                        .parameters());
    }

    String part(String name) {
        return String.valueOf(message.getHeader(name));
    }

    long loadId() {
        if (!NUMBER.matcher(part("id")).matches()) {
            throw new Unanswerable(Notice.notFound("There is no such load."));
        }
        return Long.parseLong(part("id"));
    }

    List<String> all(String name) {
        return query.getOrDefault(name, List.of());
    }

    Optional<Long> number(String name) {
        if (all(name).size() > 1 || !all(name).stream().allMatch(NUMBER.asMatchPredicate())) {
            throw new Unanswerable(new Notice(400, "This address cannot be read", name + " must be one whole number."));
        }
        return all(name).stream().map(Long::valueOf).findFirst();
    }
}
