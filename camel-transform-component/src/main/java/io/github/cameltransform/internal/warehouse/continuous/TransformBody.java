package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.RowSelect;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Problems;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The vetted SELECT of a transform.
 *
 * @param numbered the same over a relation of the source's bare name that also has positions, with each row's in a first column
 */
record TransformBody(RowSelect written, TableName source, Select numbered) {
    static final String FROM_POSITION = "\"the.position\"";

    private static final Pattern TEMPORAL = Pattern.compile("(?i)\\b(historical|system_time|as\\s++of)\\b");
    private static final Pattern SELECT = Pattern.compile("(?i)select\\b(\\s++all\\b)?");
    private static final Pattern TABLE =
            Pattern.compile("(?:(?:" + TokenCursor.NAME + ")\\s*+\\.\\s*+)?(?:" + TokenCursor.NAME + ")");

    static TransformBody parse(Snippet snippet, Vetter vetter, VettingPolicy onDatabase) {
        Fragment text = Fragment.of(snippet.text());
        VettingPolicy policy = onDatabase.derivableAgain();
        RowSelect written =
                RowSelect.of(select(StatementParser.snippet(snippet, text.text()), text, vetter), vetter.rowWise());
        vetter.vet(written.select(), policy).readsOrThrow(new Problems());
        TableName source = TableName.of(written.tableName()).orElseThrow();
        Matcher start = SELECT.matcher(text.masked());
        Matcher table = TABLE.matcher(text.masked())
                .region(written.tableOffset(), text.masked().length());
        if (!start.lookingAt() || !table.lookingAt()) {
            throw snippet.invalid("must be written SELECT … FROM table.");
        }
        Select numbered = vetter.parser()
                .parse(snippet.compiledTo("select " + LoggedTable.POSITION + " as " + FROM_POSITION + ", "
                        + text.text().substring(start.end(), table.start()) + " " + identifier(source.name()) + " "
                        + text.text().substring(table.end())));
        vetter.vet(numbered, policy).readsOrThrow(new Problems());
        return new TransformBody(written, source, numbered);
    }

    String text() {
        return written.select().snippet().text();
    }

    private static Select select(Snippet snippet, Fragment text, Vetter vetter) {
        try {
            return vetter.parser().parse(snippet);
        } catch (TransformException e) {
            throw TEMPORAL.matcher(text.masked()).find()
                    ? RowSelect.refusal(snippet, "a temporal or HISTORICAL read")
                    : e;
        }
    }
}
