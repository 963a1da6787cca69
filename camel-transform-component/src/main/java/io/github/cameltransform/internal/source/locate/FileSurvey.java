package io.github.cameltransform.internal.source.locate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.SourceFormat;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.infer.ColumnSurvey;
import io.github.cameltransform.internal.source.stage.TextColumns;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What reading the whole of a file shows about it. Nothing is kept of its rows.
 *
 * @param dialect as a run record has it
 */
public record FileSurvey(ObjectNode dialect, List<String> warnings, long rows, List<ColumnSurvey> columns) {
    private static final List<Spelling> SPELLINGS = List.of(
            Spelling.PLAIN,
            new Spelling(',', Optional.empty(), Optional.empty()),
            grouped('.', ','),
            grouped(',', '.'),
            grouped('.', '\''),
            grouped('.', '’'),
            grouped('.', ' '),
            grouped(',', ' '),
            grouped(',', '\u00A0'),
            grouped(',', '\u202F'));

    /** What the format makes of the file before its rows are read. It must be a {@link RowFormat}. */
    public static Guess guess(
            SourceDefinition source, ObjectNode stated, SourceData data, InputFormat format, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        SourceErrors errors = new SourceErrors(source.name());
        SourceFile file = LocatedFile.of(data, LocatedFile.readAs(data, format, source), errors, workspace)
                .unpack(source, workspace);
        return file.withTypedErrors(() -> ((RowFormat) Formats.reader(format)).guess(file, stated));
    }

    /** The format must be a {@link RowFormat}. */
    public static FileSurvey of(SourceDefinition source, SourceData data, InputFormat format, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        SourceErrors errors = new SourceErrors(source.name());
        LocatedFile located = LocatedFile.of(data, LocatedFile.readAs(data, format, source), errors, workspace);
        RowFormat reader = (RowFormat) Formats.reader(format);
        Spelling stated = reader.spelling(source.options());
        boolean isOpen = reader.valueTypes() == SourceFormat.ValueTypes.NONE && stated.equals(Spelling.PLAIN);
        Tally tally = new Tally(
                new TextColumns(
                        SourceDefinition.supplied(source.name(), SourceDefinition.Binding.TEXT), format, errors),
                isOpen ? SPELLINGS : List.of(stated),
                workspace);
        SourceFile file = located.unpack(source, workspace);
        ReadReport report =
                file.withTypedErrors(() -> reader.open(file, Json.object()).read(tally));
        located.bytes().requireUnchanged();
        if (tally.columns.isEmpty()) {
            throw errors.invalid("has no columns, because it has no row that names one. Start from a file with a row.");
        }
        return new FileSurvey(report.dialect(), report.warnings(), tally.rows, tally.inTableOrder());
    }

    private static Spelling grouped(char decimal, char thousands) {
        return new Spelling(decimal, Optional.of(thousands), Optional.empty());
    }

    private static final class Tally implements RowSink {
        private final TextColumns places;
        private final List<Spelling> spellings;
        private final Workspace workspace;
        private final List<ColumnSurvey> columns = new ArrayList<>();
        private long rows;

        Tally(TextColumns places, List<Spelling> spellings, Workspace workspace) {
            this.places = places;
            this.spellings = spellings;
            this.workspace = workspace;
        }

        @Override
        public int column(String name) {
            int place = places.column(name);
            if (place == columns.size()) {
                columns.add(new ColumnSurvey(name, spellings));
            }
            return place;
        }

        @Override
        public int trailingColumn(String name) {
            places.trailingColumn(name);
            return column(name);
        }

        List<ColumnSurvey> inTableOrder() {
            return places.names().stream()
                    .map(name -> columns.get(places.column(name)))
                    .toList();
        }

        @Override
        public void add(List<@Nullable Cell> row, InputRow input) {
            workspace.checkpoint();
            rows++;
            for (int i = 0; i < row.size(); i++) {
                Cell cell = row.get(i);
                if (cell != null) {
                    columns.get(i).accept(cell);
                }
            }
        }
    }
}
