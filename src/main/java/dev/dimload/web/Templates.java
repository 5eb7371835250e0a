package dev.dimload.web;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;

/** The templates of {@code src/main/jte}, which the build compiles. They escape whatever they print. */
final class Templates {
    private static final TemplateEngine ENGINE =
            TemplateEngine.createPrecompiled(null, ContentType.Html, Templates.class.getClassLoader());

    private Templates() {}

    static String render(String template, Record page) {
        StringOutput html = new StringOutput();
        ENGINE.render(template + ".jte", page, html);
        return html.toString();
    }
}
