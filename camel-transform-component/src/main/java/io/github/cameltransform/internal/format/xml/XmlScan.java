package io.github.cameltransform.internal.format.xml;

import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamReader;

/** One pass over a document, which writes its rows and carried values to the spool in the order in which they come. */
final class XmlScan {
    private static final int MOST_ROW_NAMES = 5;

    /** A carried element that is being recorded. One may lie within another, so each has a buffer of its own. */
    private record Capture(int column, Tokens tokens, ElementRecorder recorder) {}

    private final XmlCursor cursor;
    private final XmlOptions options;
    private final Shape row;
    private final List<Shape> carriers;
    private final TokenSpool spool;
    private final Tokens out;
    private final ElementRecorder rowRecorder;
    private final List<String> path = new ArrayList<>();
    private final List<Capture> captures = new ArrayList<>();
    private final List<String> rowNames = new ArrayList<>();

    /** How many of the open elements are on the way to the rows. */
    private int matched;

    private int deepestMatch;

    /** Whether an element at the deepest match holds something that no option names. */
    private boolean hasOtherContent;

    XmlScan(XmlCursor cursor, XmlOptions options, Shape row, List<Shape> carriers, TokenSpool spool) {
        this.cursor = cursor;
        this.options = options;
        this.row = row;
        this.carriers = carriers;
        this.spool = spool;
        this.out = spool.writer();
        this.rowRecorder = new ElementRecorder(
                cursor,
                out,
                shape -> shape.pathToRepeated()
                        .map(rest -> "If it holds the rows, state xml.records: /" + String.join("/", path) + rest + ".")
                        .orElse("Send large content apart from the table."));
    }

    XmlScan run() throws IOException {
        for (XmlCursor.Event event = cursor.next(); event != XmlCursor.Event.END_OF_DOCUMENT; event = cursor.next()) {
            for (int i = captures.size() - 1; i >= 0; i--) {
                if (!captures.get(i).recorder().accept(event)) {
                    Capture ended = captures.remove(i);
                    startCarried(ended.column());
                    out.putAll(ended.tokens());
                    spool.endEntry();
                }
            }
            if (event == XmlCursor.Event.START) {
                start();
            } else if (event == XmlCursor.Event.END) {
                end();
            } else if (path.size() == deepestMatch && matched == deepestMatch) {
                hasOtherContent |= !cursor.event().isWhiteSpace();
            }
        }
        out.put(XmlPages.END_OF_PAGE);
        spool.endEntry();
        return this;
    }

    boolean hasRows() {
        return !rowNames.isEmpty();
    }

    /** A path that ends early in an empty element is not wrong: there are no rows today. */
    boolean lacksPath() {
        return !hasRows() && hasOtherContent && !(options.allowEmpty() && hasParentOfRows());
    }

    boolean hasParentOfRows() {
        return deepestMatch > 0 && deepestMatch == options.records().size() - 1;
    }

    List<String> warnings() {
        return rowNames.size() < 2
                ? List.of()
                : List.of("the rows are elements of different names, such as " + Names.list(rowNames)
                        + ". To read those of one name, state its path as xml.records");
    }

    private void start() throws IOException {
        String name = cursor.event().getLocalName();
        int above = path.size();
        path.add(name);
        if (above == 0 && !options.statesRecords()) {
            refuseHtml(cursor);
        }
        if (above > matched || !options.leadsToRows(above, name)) {
            boolean isCarried = carry();
            hasOtherContent |= above == deepestMatch && matched == deepestMatch && !isCarried;
            return;
        }
        if (++matched > deepestMatch) {
            deepestMatch = matched;
            hasOtherContent = false;
        }
        if (matched == options.records().size()) {
            row(name);
            return;
        }
        for (int i = 0; i < carriers.size(); i++) {
            if (options.carry().get(i).depth() == matched) {
                carriers.get(i).occur();
            }
        }
        carry();
    }

    /** At the root element. A server's error page can be well-formed XML. */
    static void refuseHtml(XmlCursor cursor) {
        if (cursor.event().getLocalName().equalsIgnoreCase("html")) {
            throw cursor.invalid("it is an HTML page, as servers send for an error or a login. Fetch the data again.");
        }
    }

    private void end() {
        if (path.size() == matched) {
            if (!carriers.isEmpty()) {
                out.put(XmlPages.END_OF_RECORD);
                out.put(matched);
                spool.endEntry();
            }
            matched--;
        }
        path.remove(path.size() - 1);
    }

    private void row(String name) throws IOException {
        if (rowNames.size() < MOST_ROW_NAMES && !rowNames.contains(name)) {
            rowNames.add(name);
        }
        out.put(XmlPages.ROW);
        out.put(cursor.line());
        out.put(cursor.startOffset());
        rowRecorder.begin(row);
        boolean isOpen = true;
        while (isOpen) {
            isOpen = rowRecorder.accept(cursor.next());
        }
        out.put(cursor.endOffset());
        spool.endEntry();
        path.remove(--matched);
    }

    /** Takes what is carried from the element that has just started. True if that is on the way to any such value. */
    private boolean carry() {
        List<String> steps = path.subList(matched, path.size());
        boolean isOnTheWay = false;
        for (int i = 0; i < carriers.size(); i++) {
            XmlOptions.Carried column = options.carry().get(i);
            List<String> wanted = column.steps();
            if (column.depth() != matched
                    || steps.size() > wanted.size()
                    || !wanted.subList(0, steps.size()).equals(steps)) {
                continue;
            }
            isOnTheWay = true;
            if (steps.size() == wanted.size()) {
                Tokens tokens = new Tokens();
                ElementRecorder recorder =
                        new ElementRecorder(cursor, tokens, shape -> "Carry a part of it, not " + column.path() + ".");
                recorder.begin(carriers.get(i).child("value"));
                captures.add(new Capture(i, tokens, recorder));
            } else if (steps.size() == wanted.size() - 1 && column.isAttribute()) {
                carryAttribute(i, wanted.get(steps.size()).substring(1));
            }
        }
        return isOnTheWay;
    }

    private void carryAttribute(int column, String name) {
        XMLStreamReader tag = cursor.event();
        int found = -1;
        for (int i = 0; i < tag.getAttributeCount(); i++) {
            // Of two with one local name, it is the one without a prefix.
            if (tag.getAttributeLocalName(i).equals(name)
                    && (found < 0 || tag.getAttributeName(i).getPrefix().isEmpty())) {
                found = i;
            }
        }
        if (found >= 0) {
            carriers.get(column).child("value");
            startCarried(column);
            out.putText(tag.getAttributeValue(found));
            spool.endEntry();
        }
    }

    private void startCarried(int column) {
        out.put(XmlPages.CARRIED);
        out.put(column);
    }
}
