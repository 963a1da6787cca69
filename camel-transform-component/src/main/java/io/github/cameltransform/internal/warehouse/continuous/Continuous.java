package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.Supervisor;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Texts;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.DatabaseName;
import io.github.cameltransform.internal.warehouse.StoredMacros;
import io.github.cameltransform.internal.warehouse.Warehouses;
import io.github.cameltransform.internal.warehouse.continuous.ChangeLogAccess.Visit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Statements, inserts and subscriptions on database files. Thread-safe. */
public final class Continuous {
    private final Warehouses warehouses;
    private final Supervisor supervisor;
    private final Vetter vetter;
    private final ChangeLogAccess access;

    private record Pending(List<Map<String, @Nullable Object>> rows, Runnable acknowledgement) implements ChangeBatch {
        @Override
        public void acknowledge() {
            acknowledgement.run();
        }
    }

    /** A statement, and how an error names it. */
    private record Parsed(Statement statement, Snippet subject) {
        boolean writes() {
            return statement instanceof Statement.Write;
        }
    }

    /** The supervisor runs the acknowledgements, which come after the run that gave the changes. */
    public Continuous(Warehouses warehouses, ChangeLogAccess access, Supervisor supervisor) {
        this.access = access;
        this.supervisor = supervisor;
        this.warehouses = warehouses;
        this.vetter = warehouses.vetter();
    }

    /** All are parsed before the first runs, and each commits by itself. The result is that of the last. */
    public Table execute(Path file, String statements, RunOptions options, Workspace workspace) {
        DatabaseName.requireFile(file);
        List<Fragment> texts = Fragment.of(statements).statements();
        if (texts.isEmpty() || !Texts.isStorable(statements)) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error("the message holds no statement, or a NUL character. Send SQL as text.")
                    .exception();
        }
        Optional<Visit> existing =
                Optional.of(file).filter(Files::exists).map(present -> access.visit(present, workspace));
        List<Parsed> parsed = parse(texts, existing, options, workspace);
        // Only a write makes the file. To a query, a missing database is an empty one.
        Optional<Visit> visit = existing.or(() -> parsed.stream().anyMatch(Parsed::writes)
                ? Optional.of(access.visit(file, workspace))
                : Optional.empty());
        ResultTables answers = new ResultTables(
                vetter, visit.map(Visit::session).orElseGet(() -> warehouses.inMemory(workspace)), options, workspace);
        Optional<Table> result = Optional.empty();
        for (int i = 0; i < parsed.size(); i++) {
            Parsed next = parsed.get(i);
            boolean isLast = i == parsed.size() - 1;
            try {
                if (next.statement() instanceof Statement.Write write) {
                    long rows = write(write, next.subject(), visit.orElseThrow(), options);
                    result = isLast
                            ? Optional.of(answers.written(kindOf(next.subject()), rows, next.subject()))
                            : Optional.empty();
                } else {
                    result = Optional.of(visit.map(present -> read(next, present, answers))
                            .orElseGet(() -> answers.withoutDatabase(next.statement(), next.subject(), file)));
                }
            } catch (TransformException e) {
                throw workspace.mustStop() && parsed.subList(0, i).stream().anyMatch(Parsed::writes)
                        ? stoppedIn(next, e.error())
                        : e;
            }
        }
        return result.orElseThrow();
    }

    public long insert(Path file, String table, SourceData data, RunOptions options, Workspace workspace) {
        Snippet subject = Snippet.of("the insert into " + table, "");
        TableName name = tableIn(file, table, subject);
        Visit visit = access.visit(file, workspace);
        Batch batch = Batch.of(data, name.name(), options, visit.session(), workspace);
        TableSql.requireWithin(options.limits().maxRows(), batch.count());
        return access.writing(
                visit,
                subject,
                changeLog -> changeLog.write(
                        () -> batch.writeTo(Writes.table(changeLog.registry(), name, subject), changeLog)));
    }

    public Optional<ChangeBatch> changes(Path file, String table, String subscriber, int maxRows, Workspace workspace) {
        Snippet subject = Snippet.of("subscriber " + subscriber, "");
        TableName name = tableIn(file, table, subject);
        Limits limits = workspace.limits();
        return access.writing(
                        access.visit(file, workspace),
                        subject,
                        changeLog -> new Subscriptions(changeLog)
                                .next(Writes.table(changeLog.catchUp(), name, subject), subscriber, maxRows, subject))
                .map(delivery -> new Pending(
                        delivery.rows(),
                        () -> supervisor.run(
                                limits,
                                later -> access.writing(
                                        access.visit(file, later),
                                        subject,
                                        changeLog -> new Subscriptions(changeLog).acknowledge(delivery)))));
    }

    private List<Parsed> parse(
            List<Fragment> texts, Optional<Visit> existing, RunOptions options, Workspace workspace) {
        List<StoredMacros.Entry> macros =
                existing.map(Visit::session).map(StoredMacros::read).orElse(List.of());
        StatementParser parser = new StatementParser(vetter, access.withoutMacros(), StoredMacros.asFunctions(macros));
        List<Parsed> all = new ArrayList<>();
        for (Fragment text : texts) {
            workspace.checkpoint();
            Snippet subject = Snippet.of("statement " + (all.size() + 1), text.text());
            Parsed parsed = new Parsed(parser.parse(text, subject), subject);
            if (parsed.writes() && !options.writes()) {
                throw subject.error(
                                ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT,
                                "is " + kindOf(subject)
                                        + ", which writes. Set allowWrites=true, or send only SELECT and SHOW.")
                        .exception();
            }
            all.add(parsed);
        }
        return all;
    }

    private long write(Statement.Write write, Snippet subject, Visit visit, RunOptions options) {
        return access.reading(
                visit,
                write.readSet(),
                subject,
                () -> access.writing(
                        visit,
                        subject,
                        changeLog -> new Writes(
                                        changeLog,
                                        subject,
                                        List.of(SystemTransforms.relation(changeLog.registry())),
                                        options.limits().maxRows())
                                .run(write)));
    }

    private Table read(Parsed parsed, Visit visit, ResultTables answers) {
        return access.reading(
                visit,
                parsed.statement().readSet(),
                parsed.subject(),
                () -> answers.to(parsed.statement(), parsed.subject(), access.caughtUp(visit, parsed.subject())));
    }

    // A stop belongs to the whole run, so its error names no statement by itself.
    private static TransformException stoppedIn(Parsed parsed, TransformError stop) {
        return stop.withDetail(stop.detail() + " It stopped in "
                        + parsed.subject().subject() + ", and the earlier ones stay in effect, so leave those out.")
                .exception();
    }

    private static TableName tableIn(Path file, String table, Snippet subject) {
        DatabaseName.requireFile(file);
        if (!Files.exists(file)) {
            throw subject.error(
                            ErrorCode.TRANSFORM_PLAN_INVALID,
                            "names the table " + table + ", but there is no database at " + file
                                    + ". Check the path, or CREATE TABLE first.")
                    .exception();
        }
        TokenCursor words = new TokenCursor(Fragment.of(table), subject);
        return words.ending(words.table());
    }

    private static String kindOf(Snippet statement) {
        return statement
                .text()
                .replaceFirst("(?is)(insert|delete|\\w+\\s+\\w+).*", "$1")
                .replaceAll("\\s+", " ")
                .toUpperCase(Locale.ROOT);
    }
}
