package io.github.cameltransform.internal.format.xml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads the documents of one source. Whether a column is text, an object or an array is known only after the last row
 * of the last page, so each page is parsed once into a {@link TokenSpool}, and the rows are made from that.
 */
final class XmlPages implements RowFormat.Pages {
    // The kinds of entry in the spool.
    static final int END_OF_PAGE = 0;
    static final int ROW = 1;
    static final int CARRIED = 2;
    static final int END_OF_RECORD = 3;

    private final List<SourceFile> pages;
    private final XmlOptions options;
    private final TokenSpool spool;
    private final Shape row;

    /** For each carried column, the enclosing element, as if the value were its only member. */
    private final List<Shape> carriers;

    private final Queue<ReadReport> reports = new ArrayDeque<>();
    private boolean parsed;

    XmlPages(List<SourceFile> pages) {
        this.pages = pages;
        options = XmlOptions.in(pages.get(0).options());
        spool = new TokenSpool(pages.get(0).workspace());
        AtomicInteger shapes = new AtomicInteger();
        row = Shape.root(shapes);
        carriers = options.carry().stream().map(column -> Shape.root(shapes)).toList();
    }

    @Override
    public RowFormat.RowReader open(SourceFile page, ObjectNode firstPage) {
        return sink -> {
            if (!parsed) {
                parseAll();
            }
            new XmlRows(options, row, carriers, page, sink).replay(spool);
            return reports.remove();
        };
    }

    private void parseAll() {
        Optional<SourceFile> withRows = Optional.empty();
        for (SourceFile page : pages) {
            XmlScan scan = page.withTypedErrors(() -> scan(page));
            reports.add(new ReadReport(Json.object(), scan.warnings()));
            withRows = withRows.or(() -> Optional.of(page).filter(any -> scan.hasRows()));
        }
        spool.endWriting();
        withRows.ifPresent(this::requireCarried);
        parsed = true;
    }

    private XmlScan scan(SourceFile page) throws IOException {
        XmlScan scan = XmlCursor.walk(page, cursor -> new XmlScan(cursor, options, row, carriers, spool).run());
        if (scan.lacksPath()) {
            throw XmlCensus.of(page)
                    .lacksRecords(options, options.statesRecords() && scan.hasParentOfRows(), page.errors());
        }
        return scan;
    }

    private void requireCarried(SourceFile page) {
        for (int i = 0; i < carriers.size(); i++) {
            if (carriers.get(i).members().isEmpty()) {
                throw page.withTypedErrors(() -> XmlCensus.of(page))
                        .lacksCarried(options, options.carry().get(i), page.errors());
            }
        }
    }
}
