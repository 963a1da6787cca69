package io.github.cameltransform.starter.internal;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Which of stdout and stderr are terminals. A dumb one cannot take a line back. */
record Terminals(boolean out, boolean err, boolean dumb) {
    static final Terminals NONE = new Terminals(false, false, true);

    static Terminals ofThisProcess() {
        return new Terminals(isTerminal(1), isTerminal(2), "dumb".equals(System.getenv("TERM")));
    }

    /** Whether the file is a terminal's device, or a link to one such as /dev/stdout. */
    static boolean isAt(Path file) {
        try {
            return isDevice(file.toRealPath());
        } catch (IOException e) {
            return false;
        }
    }

    // Java has no isatty. Linux shows each descriptor as a link, and elsewhere the launcher lists the terminals.
    private static boolean isTerminal(int descriptor) {
        String listed = System.getProperty("camel-transform.terminals");
        if (listed != null) {
            return listed.contains(Integer.toString(descriptor));
        }
        try {
            return isDevice(Files.readSymbolicLink(Path.of("/proc/self/fd", Integer.toString(descriptor))));
        } catch (IOException e) {
            return descriptor == 1 && hasConsole();
        }
    }

    private static boolean isDevice(Path file) {
        String name = file.toString();
        return name.startsWith("/dev/pts/") || name.startsWith("/dev/tty") || name.equals("/dev/console");
    }

    // It speaks for stdin and stdout together. Java 22 to 24 have one even for pipes, and isTerminal to tell.
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasConsole() {
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || (boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
