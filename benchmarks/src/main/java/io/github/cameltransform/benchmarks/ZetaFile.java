package io.github.cameltransform.benchmarks;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.DecimalType;
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A CSV file through a Zeta query, beside the real Zeta between a fast reader and writer that are told the types. */
final class ZetaFile implements Comparison.Contest {
    private static final String QUERY =
            "select id, upper(site) as site, year(`day`) as sold_in, amount, epoch_seconds + 60 as due,"
                    + " concat(site, ': ', note) as label from dual where amount > 1000";

    private final TransformEngine engine = TransformEngine.create();
    private final SeaTunnel zeta = new SeaTunnel(
            QUERY,
            new SeaTunnelRowType(
                    new String[] {"id", "site", "day", "epoch_seconds", "amount", "note"}, new SeaTunnelDataType<?>[] {
                        BasicType.LONG_TYPE,
                        BasicType.STRING_TYPE,
                        LocalTimeType.LOCAL_DATE_TYPE,
                        BasicType.LONG_TYPE,
                        new DecimalType(18, 2),
                        BasicType.STRING_TYPE
                    }));
    private final int rows;
    private final Path source;
    private final Path baselineOutput;
    private final Path candidateOutput;

    private ZetaFile(int rows, Path source) throws ReflectiveOperationException {
        this.rows = rows;
        this.source = source;
        this.baselineOutput = source.resolveSibling("baseline.csv");
        this.candidateOutput = source.resolveSibling("candidate.csv");
    }

    static Comparison comparison(int rows) {
        return new Comparison("zeta-file", 1, directory -> new ZetaFile(rows, SalesCsv.in(directory, rows)));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(source, rows);
    }

    @Override
    public void baseline() throws IOException {
        try (CsvReader<CsvRecord> in = CsvReader.builder().ofCsvRecord(source);
                CsvWriter out =
                        CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(baselineOutput)) {
            out.writeRecord(zeta.columns());
            in.stream()
                    .skip(1)
                    .map(row -> zeta.transform(
                            Long.valueOf(row.getField(0)),
                            row.getField(1),
                            LocalDate.parse(row.getField(2)),
                            Long.valueOf(row.getField(3)),
                            new BigDecimal(row.getField(4)),
                            row.getField(5)))
                    .filter(kept -> !kept.isEmpty())
                    .forEachOrdered(kept ->
                            out.writeRecord(kept.stream().map(Object::toString).toList()));
        }
    }

    @Override
    public void candidate() throws IOException {
        Table table = engine.query(
                RowQuery.of(QUERY).withDialect(Dialect.ZETA), SourceData.file(source), RunOptions.defaults());
        Files.copy(table.openStream(), candidateOutput, StandardCopyOption.REPLACE_EXISTING);
    }

    @Override
    public boolean outputsAgree() throws IOException {
        return Files.mismatch(baselineOutput, candidateOutput) < 0;
    }

    @Override
    public void close() {
        engine.close();
    }
}
