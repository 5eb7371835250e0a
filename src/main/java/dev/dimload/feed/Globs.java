package dev.dimload.feed;

import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** File name patterns, matched in any case. */
public record Globs(List<String> patterns) {
    public boolean matches(String fileName) {
        return patterns.stream().anyMatch(glob -> FilenameUtils.wildcardMatch(fileName, glob, IOCase.INSENSITIVE));
    }
}
