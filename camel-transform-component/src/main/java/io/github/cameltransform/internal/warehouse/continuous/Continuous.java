package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.api.ChangeBatch;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.run.QueryResult;
import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Supervisor;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Allowance;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.support.Recent;
import io.github.cameltransform.internal.support.Texts;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.StoredMacros;
import io.github.cameltransform.internal.warehouse.Warehouses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements, inserts and subscriptions on database files. Thread-safe. */
public final class Continuous {
    private final Warehouses warehouses;
    private final Supervisor supervisor;
    private final Vetter vetter;
    private final Recent<String, Body> bodies = new Recent<>(256);
    private final Map<Database, List<TransformStatus>> statuses = new ConcurrentHashMap<>();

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

    /** One run's use of a database. */
    private record Visit(Path file, Optional<Database> database, Sandbox session, Workspace workspace) {}

    /** The supervisor runs the acknowledgements, which come after the run that gave the changes. */
    public Continuous(Warehouses warehouses, Supervisor supervisor) {
        this.supervisor = supervisor;
        this.warehouses = warehouses;
        this.vetter = warehouses.vetter();
    }

    /** All are parsed before the first runs, and each commits by itself. The result is that of the last. */
    public Table execute(Path file, String statements, RunOptions options, Workspace workspace) {
        List<Fragment> texts = Fragment.of(statements).statements();
        if (texts.isEmpty() || !Texts.isStorable(statements)) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error("the message holds no statement, or a NUL character. Send SQL as text.")
                    .exception();
        }
        Optional<Visit> existing = Optional.of(file).filter(Files::exists).map(present -> visit(present, workspace));
        List<Parsed> parsed = parse(texts, existing, options, workspace);
        // Only a write makes the file. To a query, a missing database is an empty one.
        Visit visit = existing.orElseGet(() -> parsed.stream().anyMatch(Parsed::writes)
                ? visit(file, workspace)
                : new Visit(file, Optional.empty(), warehouses.inMemory(workspace), workspace));
        Optional<Table> result = Optional.empty();
        for (int i = 0; i < parsed.size(); i++) {
            result = run(parsed.get(i), i == parsed.size() - 1, visit, options);
        }
        return result.orElseThrow();
    }

    public long insert(Path file, String table, SourceData data, RunOptions options, Workspace workspace) {
        Snippet subject = Snippet.of("the insert into " + table, "");
        TableName name = tableIn(file, table, subject);
        Visit visit = visit(file, workspace);
        Batch batch = Batch.of(data, name.name(), options, visit.session(), workspace);
        TableSql.requireWithin(options.limits().maxRows(), batch.count());
        return writing(
                visit,
                subject,
                ledger -> ledger.write(() -> batch.writeTo(Writes.table(ledger.registry(), name, subject), ledger)));
    }

    public Optional<ChangeBatch> changes(Path file, String table, String subscriber, int maxRows, Workspace workspace) {
        Snippet subject = Snippet.of("subscriber " + subscriber, "");
        TableName name = tableIn(file, table, subject);
        Limits limits = workspace.limits();
        return writing(
                        visit(file, workspace),
                        subject,
                        ledger -> new Subscriptions(ledger)
                                .next(Writes.table(ledger.catchUp(), name, subject), subscriber, maxRows, subject))
                .map(delivery -> new Pending(
                        delivery.rows(),
                        () -> supervisor.run(
                                limits,
                                later -> writing(
                                        visit(file, later),
                                        subject,
                                        ledger -> new Subscriptions(ledger).acknowledge(delivery)))));
    }

    /** As they were when this engine last used each database. */
    public List<TransformStatus> transforms() {
        return statuses.values().stream().flatMap(List::stream).toList();
    }

    private List<Parsed> parse(
            List<Fragment> texts, Optional<Visit> existing, RunOptions options, Workspace workspace) {
        List<StoredMacros.Entry> macros =
                existing.map(Visit::session).map(StoredMacros::read).orElse(List.of());
        StatementParser parser = new StatementParser(vetter, withoutMacros(), StoredMacros.asFunctions(macros));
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

    private Optional<Table> run(Parsed parsed, boolean isLast, Visit visit, RunOptions options) {
        Statement statement = parsed.statement();
        Snippet subject = parsed.subject();
        QueryResult result = new QueryResult("table", options, visit.workspace());
        Function<String, Table> ofOurs = sql -> result.of(
                vetter.parser().parse(subject.compiledTo(sql)), List.of(), visit.session(), vetter.engineVersion());
        if (statement instanceof Statement.Write write) {
            long rows = writing(
                    visit,
                    subject,
                    ledger -> new Writes(
                                    ledger,
                                    subject,
                                    List.of(SystemTransforms.relation(ledger.registry())),
                                    options.limits().maxRows())
                            .run(write));
            return isLast
                    ? Optional.of(ofOurs.apply(
                            "select " + literal(kindOf(subject)) + " as statement, " + rows + " as \"rows\""))
                    : Optional.empty();
        }
        Registry registry = caughtUp(visit, subject);
        if (statement instanceof Statement.ShowCreate show) {
            Transform transform = registry.transform(show.transform())
                    .orElseThrow(() -> subject.error(
                                    ErrorCode.TRANSFORM_PLAN_INVALID,
                                    "names transform " + show.transform() + ", which does not exist. Check the name.")
                            .exception());
            return Optional.of(ofOurs.apply(
                    "select " + literal(SystemTransforms.createStatement(transform, registry)) + " as statement"));
        }
        Statement.Read read = (Statement.Read) statement;
        if (visit.database().isEmpty() && !read.tables().isEmpty()) {
            TransformError unknown = read.select().unknownTable(read.tables().get(0), Set.of());
            throw unknown.withDetail(unknown.detail() + " There is no database at " + visit.file() + ".")
                    .exception();
        }
        read.requireTables(visit.session());
        return Optional.of(result.of(
                read.select(), List.of(SystemTransforms.relation(registry)), visit.session(), vetter.engineVersion()));
    }

    // A transform is behind only while a write is under way, or after one was cut short.
    private Registry caughtUp(Visit visit, Snippet subject) {
        Registry registry = visit.database()
                .flatMap(database -> database.recall(Registry.class))
                .or(() -> Registry.read(visit.session()))
                .orElseGet(Registry::new);
        if (!registry.behind().isEmpty()) {
            return writing(visit, subject, Ledger::catchUp);
        }
        visit.database()
                .ifPresent(
                        database -> statuses.putIfAbsent(database, SystemTransforms.statuses(visit.file(), registry)));
        return registry;
    }

    private <T> T writing(Visit visit, Snippet subject, Function<Ledger, T> work) {
        Database database = visit.database().orElseThrow();
        Sandbox session = visit.session();
        visit.workspace().enter(Stage.TRANSFORM);
        return database.writes().pass(database, visit.workspace(), () -> {
            try {
                Registry registry = database.recall(Registry.class)
                        .or(() -> Registry.read(session))
                        .orElseGet(() -> Registry.create(session));
                database.forget(Registry.class);
                Ledger ledger = new Ledger(registry, session, this::bodyOf);
                try {
                    T result = work.apply(ledger);
                    if (ledger.isSure()) {
                        database.remember(ledger.registry());
                    }
                    return result;
                } finally {
                    statuses.put(database, SystemTransforms.statuses(visit.file(), ledger.registry()));
                }
            } catch (DuckDbException e) {
                throw subject.failed(e).exception();
            }
        });
    }

    // A stored body is vetted like a new one. One that no longer passes fails its transform, and no other work.
    private Body bodyOf(Transform transform) {
        String text = transform.definition().body();
        try {
            return bodies.get(text, () -> Body.parse(Snippet.of("its body", text), vetter, withoutMacros()));
        } catch (TransformException e) {
            throw e.error().code() == ErrorCode.TRANSFORM_PLAN_INVALID
                    ? DuckDbException.refusing(e.error().detail())
                    : e;
        }
    }

    // A build may redefine a macro at any time, and so change what a body means.
    private Allowance withoutMacros() {
        return Allowance.ofDatabase(Allowance.OwnFunctions.of(warehouses.functions()));
    }

    private Visit visit(Path file, Workspace workspace) {
        Database database = warehouses.at(file);
        return new Visit(file, Optional.of(database), warehouses.connect(database, workspace), workspace);
    }

    private static TableName tableIn(Path file, String table, Snippet subject) {
        if (!Files.exists(file)) {
            throw subject.error(
                            ErrorCode.TRANSFORM_PLAN_INVALID,
                            "names the table " + table + ", but there is no database at " + file
                                    + ". Check the path, or CREATE TABLE first.")
                    .exception();
        }
        Words words = new Words(Fragment.of(table), subject);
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
