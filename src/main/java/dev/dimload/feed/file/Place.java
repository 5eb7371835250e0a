package dev.dimload.feed.file;

/**
 * Where a setting stands, for a problem that only shows beside other files.
 *
 * @param shown its value, as a message may show it
 */
record Place(String fileName, int line, String path, String shown) {
    String problem(String message) {
        return FileProblems.format(fileName, line, path + ": " + message);
    }
}
