package io.github.cameltransform.internal.draft;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.recipe.StatedOptions;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.infer.ColumnSurvey;
import io.github.cameltransform.internal.source.locate.DraftedEntry;
import io.github.cameltransform.internal.source.locate.FileSurvey;
import io.github.cameltransform.internal.source.locate.Sources;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** From a file to a recipe that reads it. */
public final class Drafts {
    private static final int LONGEST_NAME = 40;

    private final SourceDefinition source;
    private final SourceData data;
    private final InputFormat format;
    private final Workspace workspace;

    private Drafts(SourceDefinition source, SourceData data, InputFormat format, Workspace workspace) {
        this.source = source;
        this.data = data;
        this.format = format;
        this.workspace = workspace;
    }

    public static Recipe of(Path file, Map<String, String> stated, RunOptions options, Workspace workspace) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw ErrorCode.TRANSFORM_SOURCE_INVALID
                    .error(
                            file
                                    + " is no regular file, so a recipe cannot name it. Name one file, or save the data as one.")
                    .exception();
        }
        String table = tableName(file);
        String name = table + "_raw";

        Guess known = new Guess(StatedOptions.membersOf(stated), List.of());
        SourceDefinition source = StatedOptions.sourceOf(name, known.members());
        Optional<DraftedEntry> entry =
                DraftedEntry.of(source, SourceData.file(file), source.format().or(options::inputFormat), workspace);
        SourceData data = entry.map(DraftedEntry::data).orElse(SourceData.file(file));
        known = entry.map(DraftedEntry::guess).map(known::and).orElse(known);
        InputFormat format = formatOf(source, data, options, workspace);
        requireFit(stated.keySet(), format);
        if (Formats.reader(format) instanceof RowFormat) {
            known = known.and(FileSurvey.guess(source, known.members(), data, format, workspace));
            source = StatedOptions.sourceOf(name, known.members());
            format = source.format().orElse(format);
        }
        Drafts drafts = new Drafts(source, data, format, workspace);
        Draft draft = Formats.reader(format) instanceof RowFormat rows
                ? drafts.ofRows(
                        rows,
                        known.members().path(format.id()).has("names")
                                || !known.members()
                                        .path(format.id())
                                        .path("header")
                                        .asBoolean(true))
                : drafts.ofSchema();
        return Recipe.of(
                new DraftWriter(table, source.name(), RecipePath.of(file, options.sourceRoot()), known, draft).write());
    }

    private static InputFormat formatOf(
            SourceDefinition source, SourceData data, RunOptions options, Workspace workspace) {
        return source.format()
                .or(options::inputFormat)
                .orElseGet(() -> Formats.of(
                        data,
                        StoredFile.inPlace(data.path().orElseThrow(), new SourceErrors(source.name()), workspace),
                        source.options()));
    }

    private static boolean isMargin(ColumnSurvey column) {
        return column.name().matches("column\\d+")
                && column.values() == 0
                && column.markers().keySet().stream().allMatch(String::isEmpty);
    }

    private Draft ofRows(RowFormat reader, boolean namesAreStated) {

        FileSurvey survey = FileSurvey.of(source, data, format, workspace);
        DraftedOptions options = reader.draft(survey.dialect(), source.options());
        TextCasts chooser =
                new TextCasts(source.name(), survey, options.values().has("nulls"));
        chooser.markersOfFile()
                .forEach(marker -> options.values().withArrayProperty("nulls").add(marker));
        int margin = (int) survey.columns().stream()
                .limit(survey.columns().size() - 1L)
                .takeWhile(column -> survey.rows() > 0 && isMargin(column))
                .count();
        List<TextCasts.Cast> casts =
                survey.columns().stream().skip(margin).map(chooser::of).toList();
        String standIn = Contract.Returned.standIn(survey.columns().stream()
                .map(column -> new Contract.Returned(column.name(), SqlType.VARCHAR.sql()))
                .toList());
        List<SqlType.Field> types = describe(
                casts.stream()
                        .map(TextCasts.Cast::sql)
                        .collect(joining(", ", "select ", " from (" + standIn + ") " + identifier(source.name()))),
                workspace.sandboxes().open(FileAccess.NOTHING));
        // Only CSV has options for separators.
        Spelling stated = reader.spelling(source.options());
        Spelling spelling =
                format == InputFormat.CSV && stated.equals(Spelling.PLAIN) ? chooser.commonSpelling() : stated;
        List<DraftColumn> columns = new ArrayList<>();
        for (int i = 0; i < casts.size(); i++) {
            TextCasts.Cast cast = casts.get(i);
            String name = cast.column().name();
            DraftColumn column = cast.column().isJson()
                    ? new DraftColumn(name, ColumnType.JSON, cast.sql(), List.of())
                    : DraftColumn.of(name, cast.sql(), types.get(i).type(), cast.notes());
            columns.add(chooser.statedType(cast.column(), spelling)
                    .map(entry -> column.typedBy(entry, source.name()))
                    .orElse(column));
        }
        return new Draft(
                format,
                options,
                Stream.of(
                                survey.warnings().stream(),
                                Stream.of(Names.counted(margin, "column") + " at the left, without a name or a value, "
                                                + (margin == 1 ? "is" : "are") + " left out")
                                        .filter(any -> margin > 0),
                                doubtAboutHeader(options, columns).stream().filter(any -> !namesAreStated))
                        .flatMap(notes -> notes)
                        .toList(),
                survey.rows(),
                columns,
                spelling);
    }

    private Draft ofSchema() {
        Sources found = Sources.of(
                source.reading(Optional.empty(), source.format()),
                RunOptions.defaults().withSource(source.name(), data).withInputFormat(format),
                workspace);
        OpenSources sources = Problems.strictly(problems -> found.open(workspace, problems));
        String select = sources.relations().get(0).sql();
        Sandbox sandbox = workspace.sandboxes().open(sources.fileAccess());
        sources.requireIntact(sandbox);
        List<DraftColumn> columns = describe(select, sandbox).stream()
                .map(column -> DraftColumn.of(column.name(), pinned(column), column.type(), List.of()))
                .toList();
        long rows = Long.parseLong(
                sandbox.query("select count(*) from (" + select + ")").get(0).get(0));
        return new Draft(
                format,
                DraftedOptions.ofWholeFile(format.id(), Json.object(), Optional.empty()),
                List.of(),
                rows,
                columns,
                Spelling.PLAIN);
    }

    // The cast changes nothing in this file. It gives the type to a test's rows, which have none of their own.
    private String pinned(SqlType.Field column) {
        return DraftColumn.reference(source.name(), column.name())
                + (column.type().equals(SqlType.VARCHAR)
                        ? ""
                        : "::" + column.type().sql());
    }

    private static Optional<String> doubtAboutHeader(DraftedOptions options, List<DraftColumn> columns) {
        if (options.startOption().isPresent()
                && columns.stream().skip(1).anyMatch(column -> column.name().matches("column\\d+"))) {
            return Optional.of("some columns have no name. If the table starts elsewhere, run init with --set "
                    + options.startOption().get());
        }
        List<DraftColumn> typed = columns.stream()
                .filter(column -> column.type() != ColumnType.STRING)
                .toList();
        return Optional.of("the header looks like data. If it is, run init with --set " + options.member()
                        + ".header=false")
                .filter(doubt -> options.values().path("header").asBoolean()
                        && !typed.isEmpty()
                        && !isRunOfYears(columns)
                        && typed.stream().allMatch(column -> column.name().matches("-?\\d[\\d.,:/ TZ+-]*")));
    }

    // A wide table has a column for each year, or for every fifth.
    private static boolean isRunOfYears(List<DraftColumn> columns) {
        int[] years = columns.stream()
                .map(DraftColumn::name)
                .filter(name -> name.matches("(1[5-9]|2[01])\\d\\d"))
                .mapToInt(Integer::parseInt)
                .toArray();
        return years.length >= 3
                && IntStream.range(2, years.length).allMatch(i -> years[i] - years[i - 1] == years[1] - years[0]);
    }

    private static List<SqlType.Field> describe(String select, Sandbox sandbox) {
        try {
            return Contract.Returned.fields(Contract.Returned.of(sandbox.query("describe " + select)));
        } catch (DuckDbException e) {
            throw e.toError("finding the types of the columns").exception();
        }
    }

    private static void requireFit(Set<String> options, InputFormat format) {
        for (String path : options) {
            String option = path.replaceFirst("^([^.]*\\.[^.]*)\\..*", "$1");
            if (option.contains(".") && !Formats.reader(format).draftOptions().contains(option)) {
                throw ErrorCode.RUN_RECIPE_INVALID
                        .error(option + " is stated, but the file is read as " + format.id()
                                + ". Leave it out, or state format.")
                        .exception();
            }
        }
    }

    /** What the file's name has of letters and digits, less its extensions. */
    private static String tableName(Path file) {
        String words = Names.key(String.valueOf(file.getFileName()))
                .replaceFirst("(\\.[a-z]+)?(\\.gz)?$", "")
                .replaceAll("[^\\p{L}\\p{Nd}]+", "_");
        String name = words.codePoints()
                .limit(LONGEST_NAME)
                .mapToObj(Character::toString)
                .collect(joining())
                .replaceAll("^_|_$", "");
        return name.matches("\\p{L}.*") ? name : name.isEmpty() ? "data" : "data_" + name;
    }
}
