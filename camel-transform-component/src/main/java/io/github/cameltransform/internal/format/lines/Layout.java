package io.github.cameltransform.internal.format.lines;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where a table is among the lines of a text file or the rows of a sheet, as a recipe states it.
 *
 * @param member the source's member that states it, such as {@code csv}
 * @param skip absent when titles are to be found
 * @param headerRows 0 when there is no header
 * @param names empty when the header gives them
 */
public record Layout(
        String member,
        Optional<Integer> skip,
        Optional<String> comment,
        Footer footer,
        Optional<String> only,
        int headerRows,
        List<String> names) {

    public static final int MAX_HEADER_ROWS = 100;

    public static Layout defaults(String member) {
        return new Layout(member, Optional.empty(), Optional.empty(), Footer.NONE, Optional.empty(), 1, List.of());
    }

    /** Reads whichever of skip, comment, footer, only, header, header_rows and names the format has among its members. */
    public static Layout read(String member, Member.Members options) {
        Optional<String> only = options.optional("only").map(Layout::lineStart);
        Optional<String> comment = options.optional("comment").map(Layout::lineStart);
        if (only.isPresent() && comment.filter(only.get()::startsWith).isPresent()) {
            throw options.required("only").invalid("picks only lines that are comments. Remove it, or comment.");
        }
        boolean header = options.optional("header").map(Member::flag).orElse(only.isEmpty());
        if (header && only.isPresent()) {
            throw options.required("header")
                    .invalid("is true, but no line that only picks is a header. Remove it, and state names.");
        }
        return new Layout(
                member,
                options.optional("skip").map(Member::count),
                comment,
                options.optional("footer").map(Footer::read).orElse(Footer.NONE),
                only,
                options.optional("header_rows")
                        .map(rows -> headerRows(rows, header))
                        .orElse(header ? 1 : 0),
                options.optional("names").map(Layout::names).orElse(List.of()));
    }

    public boolean hasHeader() {
        return headerRows > 0;
    }

    public Layout withSkip(int lines) {
        return new Layout(member, Optional.of(lines), comment, footer, only, headerRows, names);
    }

    public Layout withFooter(Footer other) {
        return new Layout(member, skip, comment, other, only, headerRows, names);
    }

    public Layout withComment(String start) {
        return new Layout(member, skip, Optional.of(start), footer, only, headerRows, names);
    }

    public Layout withOnly(String start) {
        return new Layout(member, skip, comment, footer, Optional.of(start), 0, names);
    }

    public Layout withNames(List<String> others) {
        return new Layout(member, skip, comment, footer, only, headerRows, others);
    }

    public static String noLineWarning(String only) {
        return "no line starts with '" + only + "', so there are no rows";
    }

    /** An option's full name, such as {@code csv.skip}. */
    public String option(String name) {
        return member + "." + name;
    }

    /** Adds to a run record's dialect what is stated, apart from {@code skip} and {@code header}. */
    public ObjectNode addTo(ObjectNode dialect) {
        comment.ifPresent(start -> dialect.put("comment", start));
        footer.start().ifPresent(start -> dialect.put("footer", start));
        if (footer.lines() > 0) {
            dialect.put("footer", footer.lines());
        }
        only.ifPresent(start -> dialect.put("only", start));
        if (headerRows > 1) {
            dialect.put("header_rows", headerRows);
        }
        if (!names.isEmpty()) {
            names.forEach(dialect.putArray("names")::add);
        }
        return dialect;
    }

    /**
     * Finds the header. The rows start after its {@link Header#line}, or at it if there is no header.
     *
     * @param head not empty, and without the lines to skip
     */
    public Header header(Head head, SourceErrors errors) {
        if (!hasHeader()) {
            return Header.absent(head).named(names);
        }
        int titles = skip.isPresent() ? 0 : titleCount(head);
        List<Line> rows = head.rowsFrom(titles).limit(headerRows).toList();
        if (rows.size() < headerRows) {
            throw head.failure()
                    .orElseGet(() -> errors.invalidAt(
                            rows.get(rows.size() - 1).number(),
                            "the table ends after " + rows.size() + " of the " + headerRows + " rows that "
                                    + option("header_rows") + " states. Send the whole file, or state fewer."));
        }
        return Header.of(rows, head.lines(titles)).named(names);
    }

    private int titleCount(Head head) {
        int titles = head.titleCount();
        // A group's name in the first cell of a header row looks like a title, so a title must be set off.
        while (headerRows > 1
                && titles > 0
                && !head.entries().get(titles - 1).blankBelow()
                && !head.endsInBareLine(titles)) {
            titles--;
        }
        // A header that is replaced may be as narrow as a title, and the row below it must not be lost.
        boolean narrowHeader = headerRows == 1 && !names.isEmpty() && titles > 0 && isRow(head, titles);
        return narrowHeader ? titles - 1 : titles;
    }

    private boolean isRow(Head head, int index) {
        List<Line> lines = head.rowsFrom(index).limit(2).toList();
        return !hasAName(lines.get(0)) && lines.get(0).isLike(lines.get(lines.size() - 1));
    }

    private boolean hasAName(Line line) {
        Set<String> keys = Set.copyOf(Names.keys(names));
        return IntStream.range(0, line.cells().size())
                .anyMatch(i -> keys.contains(Names.key(line.text(i).strip())));
    }

    /** Under stated names, refuses a header that could as well be the first row, with the title above it for a header. */
    public void requireCertain(Header header, Head head, SourceErrors errors) {
        int titles = header.titles().size();
        if (!names.isEmpty()
                && headerRows == 1
                && head.endsInBareLine(titles)
                && !hasAName(header.line())
                && head.rowsFrom(titles).skip(1).noneMatch(Line::hasNumber)) {
            long title = header.titles().get(titles - 1).number();
            throw errors.invalid("has a line " + title + " that could be a title, or the header that " + option("names")
                    + " replaces. State " + option("skip") + ": " + (header.firstLine() - 1) + " if it is a title, or "
                    + option("skip") + ": " + (title - 1) + " if it is the header.");
        }
    }

    static String lineStart(Member member) {
        String start = member.text();
        if (start.isEmpty() || start.contains("\n") || start.contains("\r")) {
            throw member.invalid("must be the text with which a line starts: not empty, and without a line end.");
        }
        return start;
    }

    private static int headerRows(Member member, boolean header) {
        if (!header) {
            throw member.invalid("is stated, but header: false or only says that there is no header. Remove one.");
        }
        if (member.count() < 1 || member.count() > MAX_HEADER_ROWS) {
            throw member.invalid("must be from 1 to " + MAX_HEADER_ROWS + ". For no header, state header: false.");
        }
        return member.count();
    }

    private static List<String> names(Member member) {
        List<String> names = member.list(Member::name);
        if (names.isEmpty()) {
            throw member.invalid("has no name. List one for each column, or remove it.");
        }
        for (String name : Names.repeated(names)) {
            throw member.invalid("has " + name + " twice. Names are compared without regard to case; rename one.");
        }
        return names;
    }
}
