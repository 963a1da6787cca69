package io.github.cameltransform.starter.internal;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** Keeps the time and the work under way on a status line, once the work has proved to be long. */
final class Progress extends TimerTask implements AutoCloseable {
    private static final long DELAY_MILLIS = 1000;
    private static final long REDRAW_MILLIS = 200;

    private final StatusLine line;
    private final Supplier<List<String>> activities;
    private final long start = System.nanoTime();
    private final Timer timer = new Timer("progress", true);
    private boolean closed;

    private Progress(StatusLine line, Supplier<List<String>> activities) {
        this.line = line;
        this.activities = activities;
    }

    static Progress start(StatusLine line, Supplier<List<String>> activities) {
        Progress progress = new Progress(line, activities);
        progress.timer.schedule(progress, DELAY_MILLIS, REDRAW_MILLIS);
        return progress;
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        line.erase();
    }

    @Override
    public synchronized void run() {
        if (!closed) {
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            line.show(String.format(
                    Locale.ROOT,
                    "%d:%02d %s",
                    elapsed.toMinutes(),
                    elapsed.toSecondsPart(),
                    String.join("; ", activities.get())));
        }
    }
}
