package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.format.spi.SourceErrors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a workbook it takes to read one sheet.
 *
 * @param awaitsCalculation whether its writer left the formulas to the program that opens it
 */
record XlsxWorkbook(
        String sheetName,
        String sheet,
        @Nullable String strings,
        @Nullable String styles,
        boolean from1904,
        boolean awaitsCalculation,
        Optional<String> warning) {
    private static final int MAX_LISTED_SHEETS = 50;

    record Sheet(String name, boolean hidden) {}

    /** The sheets of cells, without charts, among the first that an error would list. */
    static List<Sheet> sheets(XlsxArchive archive, SourceErrors errors) throws IOException {
        String main = mainPart(archive);
        XlsxPart book = open(main, archive, errors);
        List<Sheet> sheets = new ArrayList<>();
        boolean listed = book.nextChild(1, "sheets");
        for (int i = 0; listed && i < MAX_LISTED_SHEETS && book.nextChild(2, "sheet"); i++) {
            if (related(archive, main, "worksheet", book.attribute("id")) != null) {
                sheets.add(new Sheet(XlsxPart.unescape(book.attribute("name")), isHidden(book)));
            }
        }
        return sheets;
    }

    static XlsxWorkbook find(XlsxArchive archive, Optional<String> wanted, SourceErrors errors) throws IOException {
        String main = mainPart(archive);
        XlsxPart book = open(main, archive, errors);
        List<String> names = new ArrayList<>();
        String name = null;
        String id = "";
        List<String> visible = new ArrayList<>();
        boolean hidden = false;
        boolean from1904 = false;
        boolean awaitsCalculation = false;
        while (book.nextChild(1)) {
            if (book.is("workbookPr")) {
                from1904 |= isTrue(book.attribute("date1904"));
            } else if (book.is("calcPr")) {
                awaitsCalculation |= isTrue(book.attribute("fullCalcOnLoad"));
            } else if (book.is("sheets")) {
                while (book.nextChild(2, "sheet")) {
                    String candidate = XlsxPart.unescape(book.attribute("name"));
                    boolean isHidden = isHidden(book);
                    if (name == null && wanted.map(candidate::equalsIgnoreCase).orElse(true)) {
                        name = candidate;
                        id = book.attribute("id");
                        hidden = isHidden;
                    }
                    list(candidate, names);
                    if (!isHidden) {
                        list(candidate, visible);
                    }
                }
            }
        }
        book.finish();
        if (name == null) {
            throw names.isEmpty()
                    ? archive.damaged("it has no sheets")
                    : errors.invalid("has no sheet '" + wanted.orElse("") + "'. Set xlsx.sheet to one of "
                            + String.join(", ", names) + ".");
        }
        String sheet = related(archive, main, "worksheet", id);
        if (sheet == null) {
            throw errors.invalid("has no cells in sheet '" + name
                    + "', which is a chart or is damaged. Set xlsx.sheet to a sheet of cells.");
        }
        return new XlsxWorkbook(
                name,
                sheet,
                related(archive, main, "sharedStrings", null),
                related(archive, main, "styles", null),
                from1904,
                awaitsCalculation,
                hidden && wanted.isEmpty() ? Optional.of(hiddenWarning(name, visible)) : Optional.empty());
    }

    private static String mainPart(XlsxArchive archive) throws IOException {
        String main = related(archive, "", "officeDocument", null);
        return main == null ? "xl/workbook.xml" : main;
    }

    private static XlsxPart open(String main, XlsxArchive archive, SourceErrors errors) throws IOException {
        XlsxPart book = archive.has(main) && !main.endsWith(".bin") ? archive.open(main) : null;
        if (book == null || !book.is("workbook")) {
            throw errors.invalid("is a zip file with no xlsx workbook in it. Save it as .xlsx.");
        }
        return book;
    }

    private static boolean isHidden(XlsxPart sheet) {
        return List.of("hidden", "veryHidden").contains(sheet.attribute("state"));
    }

    private static String hiddenWarning(String name, List<String> visible) {
        return "the first sheet, '" + name + "', was read although it is hidden. Set xlsx.sheet to it"
                + (visible.isEmpty() ? "" : ", or to a visible one: " + String.join(", ", visible));
    }

    private static void list(String sheet, List<String> listed) {
        if (listed.size() <= MAX_LISTED_SHEETS) {
            listed.add(listed.size() == MAX_LISTED_SHEETS ? "and more" : "'" + sheet + "'");
        }
    }

    private static boolean isTrue(String attribute) {
        return attribute.equals("1") || attribute.equals("true");
    }

    private static @Nullable String related(XlsxArchive archive, String from, String type, @Nullable String id)
            throws IOException {
        String folder = from.substring(0, from.lastIndexOf('/') + 1);
        String list = folder + "_rels/" + from.substring(folder.length()) + ".rels";
        if (from.isEmpty() && !archive.has(list)) {
            return null;
        }
        XlsxPart links = archive.open(list);
        String target = null;
        while (target == null && links.nextChild(1, "Relationship")) {
            if (links.attribute("Type").endsWith("/" + type) && (id == null || id.equals(links.attribute("Id")))) {
                target = links.attribute("Target").replace('\\', '/');
            }
        }
        links.finish();
        return target == null ? null : normalized(target.startsWith("/") ? target : folder + target);
    }

    private static String normalized(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.split("/", -1)) {
            switch (step) {
                case "", "." -> {}
                case ".." -> steps.pollLast();
                default -> steps.add(step);
            }
        }
        return String.join("/", steps);
    }
}
