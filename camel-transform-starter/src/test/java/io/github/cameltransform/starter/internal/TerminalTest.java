package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.starter.manual.From;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands show when their streams are terminals. */
class TerminalTest {
    private static final Terminals BOTH = new Terminals(true, true, false);
    private static final Terminals ONLY_STDOUT = new Terminals(true, false, false);
    private static final Terminals ONLY_STDERR = new Terminals(false, true, false);
    private static final String ERASE = "\r\033[K";

    @TempDir
    Path directory;

    @Test
    void aTableIsAligned(@From(page = "docs/command-line.md", holding = "rows)") String shown) {
        assertThat(exec("""
                select site, day::date as day, mm::decimal(6,1) as mm
                from (values ('harbour', '2024-03-01', 115.5), ('', '2024-03-02', 2), (null, '2024-03-03', null)) t(site, day, mm)
                order by day""").result()).isEqualTo(shown);
    }

    @Test
    void cellsAreMeasuredAndCannotBeMisread() {
        assertThat(exec("""
                select s as "名", n::double as n from (values
                  ('東京🙂', 1), ('e' || chr(769), 2.5), ('NULL', 3), ('a' || chr(10) || chr(27), 4), (' \\', 10000000)) t(s, n)
                order by n""").result()).isEqualTo("""
                名                    n
                -----------  ----------
                東京🙂              1.0
                e\u0301                   2.5
                "NULL"              3.0
                "a\\n\\u001b"         4.0
                " \\\\"        10000000.0
                (5 rows)
                """);
    }

    @Test
    void aLateWideCellIsShownWhole() {
        assertThat(exec("select range as n from range(10001) order by n").result())
                .startsWith("   n\n----\n   0\n")
                .endsWith("\n9999\n10000\n(10,001 rows)\n");
    }

    @Test
    void onlyATableForATerminalWithoutAFormatIsAligned() throws IOException {
        Path recipe = Samples.recipe(directory, Samples.GOOD_SQL);
        Path file = directory.resolve("out");

        assertThat(Outcome.on(ONLY_STDOUT, "run", recipe).result()).startsWith("site   mm\n");
        assertThat(Outcome.on(ONLY_STDERR, "run", recipe).result()).isEqualTo(Samples.TABLE);
        assertThat(Outcome.on(ONLY_STDOUT, "run", recipe, "--format", "csv").result())
                .isEqualTo(Samples.TABLE);
        assertThat(Outcome.on(ONLY_STDOUT, "run", recipe, "--out", file).result())
                .isEmpty();
        assertThat(file).hasContent(Samples.TABLE);
    }

    @Test
    void aBinaryFormatIsRefusedBeforeAnyWorkUnlessItGoesToAFile() throws IOException {
        assertThat(exec("create table t (n Int32)", "--format=parquet").failure(2))
                .contains("binary");
        assertThat(directory).isEmptyDirectory();

        Path recipe = Samples.recipe(directory, Samples.GOOD_SQL);
        Outcome.on(BOTH, "run", recipe, "--format=parquet", "--out", directory.resolve("t"))
                .result();
    }

    @Test
    void noEscapeReachesTheTerminalInAnyFormatOrInAnError() {
        assertThat(exec("select chr(27) || chr(155) || chr(8238) as s", "--format=csv")
                        .result())
                .isEqualTo("s\n\\u001b\\u009b\\u202e\n");
        assertThat(Outcome.on(BOTH, "run", "r.yaml", "--\033c").failure(2))
                .contains("\\u001bc")
                .doesNotContain("\033");
    }

    @Test
    void theCaretAllowsForWideCharacters() throws IOException {
        Path recipe = Samples.recipe(directory, "select '東京', nope from readings");

        assertThat(Outcome.on(BOTH, "run", recipe).failure(1)).endsWith("\n" + " ".repeat(19) + "^\n");
    }

    @Test
    void aFaultyDirectiveIsQuoted() throws IOException {
        model("m", "@description fine\n@asert n > 0\nselect 1 as n");

        assertThat(Outcome.on(BOTH, "check", directory).err()).endsWith("\n    @asert n > 0\n    ^\n");
    }

    @Test
    void aLongBuildShowsProgressThatGivesWayToItsError(
            @From(page = "docs/command-line.md", holding = "models done") String shown) throws IOException {
        model("orders", "select 1 as n");
        model("revenue", "@config materialized=table\n" + Samples.ENDLESS_SQL + ", public.orders");

        Thread caller = Thread.currentThread();
        ByteArrayOutputStream err = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                if (toString(UTF_8).contains(shown.substring("0:01".length()).strip())) {
                    caller.interrupt();
                }
            }
        };

        new Main(OutputStream.nullOutputStream(), err, ONLY_STDERR)
                .execute("models", "--project", directory.toString(), "--timeout", "1m");

        assertThat(Thread.interrupted()).as("the line was shown").isTrue();
        assertThat(err.toString(UTF_8)).containsPattern("0:\\d\\d 1 of 2").contains(ERASE + "RUN_EXECUTION_FAILED");
    }

    private Outcome exec(String statements) {
        return exec(statements, "--threads=1");
    }

    private Outcome exec(String statements, String flag) {
        return Outcome.on(ONLY_STDOUT, "exec", "--database", directory.resolve("d.duckdb"), statements, flag);
    }

    private void model(String name, String text) throws IOException {
        Files.writeString(
                Files.createDirectories(directory.resolve("transform")).resolve(name + ".sql"), text);
    }
}
