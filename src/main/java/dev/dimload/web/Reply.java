package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.commons.io.IOUtils;

/** An HTTP response. Its body is bytes or a stream, so no character set that a request names can apply to it. */
record Reply(int status, Map<String, Object> headers, Object body) {
    static final String HTML = "text/html; charset=utf-8";
    static final String TEXT = "text/plain; charset=utf-8";

    static Reply of(int status, String type, String text) {
        return new Reply(status, Map.of(Exchange.CONTENT_TYPE, type), ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    static Reply text(int status, String text) {
        return of(status, TEXT, text);
    }

    static Reply page(String template, Record page) {
        return page(200, template, page);
    }

    static Reply page(int status, String template, Record page) {
        return of(status, HTML, Templates.render(template, page));
    }

    static Reply resource(String name, String type) {
        try {
            return of(200, type, IOUtils.toString(requireNonNull(Reply.class.getResource(name)), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void writeTo(Message message) {
        message.getHeaders().clear();
        message.getHeaders().putAll(headers);
        message.setHeader(Exchange.HTTP_RESPONSE_CODE, status);
        message.setBody(body);
    }
}
