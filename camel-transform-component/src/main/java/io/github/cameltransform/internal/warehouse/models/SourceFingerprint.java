package io.github.cameltransform.internal.warehouse.models;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.SheetColumns;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text that is hashed for a seed or a source. It is a stored format: if it changed, every database would take its
 * sources for new, and append their rows again. So it is made from {@code project.yml} and not from our classes. A
 * member that is not named here is added only where it is stated, so a new option needs no change.
 */
final class SourceFingerprint {
    private static final String ABSENT = "Optional.empty";
    private static final Pattern RANGE = Pattern.compile("([A-Z]{1,3})(\\d+):([A-Z]{1,3})(\\d+)");

    /** The members of one mapping that have not been written yet. */
    private final Map<String, Member> rest;

    private SourceFingerprint(Map<String, Member> members) {
        this.rest = new TreeMap<>(members);
    }

    static String ofSeed(String name) {
        return new SourceFingerprint(Map.of()).source(name, "TYPED");
    }

    static String ofSource(Member written) {
        SourceFingerprint source = new SourceFingerprint(written.stated());
        source.take("description");
        return source.source(
                source.text("name", ""),
                source.take("binding").map(SourceFingerprint::upper).orElse("TEXT"));
    }

    private String source(String name, String binding) {
        return written(
                "SourceDefinition[name=%s, origin=%s, kind=%s, binding=%s, format=%s, columns=%s, csv=%s, xlsx=%s]",
                name,
                origin(binding.equals("TYPED")),
                take("kind").map(SourceFingerprint::upper).orElse("FILE"),
                binding,
                optional("format", SourceFingerprint::upper),
                take("columns").map(SourceFingerprint::texts).orElse("[]"),
                group("csv").csv(),
                group("xlsx").xlsx());
    }

    private String origin(boolean typed) {
        return take("path")
                .map(path -> "FromPath[path=" + path.textOrJson() + "]")
                .or(() -> take("glob").map(glob -> "FromGlob[glob=" + glob.textOrJson() + "]"))
                .or(() -> take("rows").map(rows -> "FromRows[json=" + list(rows, Member::json, ",\n") + "]"))
                .or(() -> take("pages")
                        .map(pages -> "FromPages[pages="
                                + list(pages, page -> new SourceFingerprint(page.stated()).page(typed), ", ") + "]"))
                .orElse("FromCaller[]");
    }

    private String page(boolean typed) {
        return written(
                "Page[path=%s, id=%s, url=%s, fetchedAt=%s, revision=%s, discoveredAt=%s]",
                text("path", ""),
                optional("id", Member::textOrJson),
                optional("url", Member::textOrJson),
                optional("fetched_at", Member::textOrJson),
                optional("revision", typed ? SourceFingerprint::number : Member::textOrJson),
                optional("discovered_at", Member::textOrJson));
    }

    private String csv() {
        String quote = text("quote", "\"");
        return written(
                "CsvOptions[delimiter=%s, quote=%s, skip=%s, skipBlankRows=%s, header=%s, encoding=%s, nulls=%s,"
                        + " quotedNulls=%s, spelling=Spelling[decimalSeparator=%s, thousandsSeparator=%s, dateFormat=%s]]",
                optional("delimiter", Member::textOrJson),
                quote.isEmpty() ? ABSENT : present(quote),
                optional("skip", SourceFingerprint::number),
                flag("skip_blank_rows"),
                flag("header"),
                optional("encoding", SourceFingerprint::charset),
                take("nulls").map(SourceFingerprint::texts).orElse("[]"),
                flag("quoted_nulls"),
                text("decimal_separator", "."),
                optional("thousands_separator", Member::textOrJson),
                optional("date_format", Member::textOrJson));
    }

    private String xlsx() {
        return written(
                "XlsxOptions[sheet=%s, range=%s]",
                optional("sheet", Member::textOrJson), optional("range", SourceFingerprint::range));
    }

    /** The values have been taken by now, and what is left follows them. */
    private String written(String form, String... values) {
        return form.formatted((Object[]) values)
                + rest.entrySet().stream()
                        .map(other ->
                                " " + other.getKey() + "=" + other.getValue().json())
                        .collect(joining());
    }

    private Optional<Member> take(String name) {
        return Optional.ofNullable(rest.remove(name));
    }

    private SourceFingerprint group(String name) {
        return new SourceFingerprint(take(name).map(Member::stated).orElse(Map.of()));
    }

    private String text(String name, String otherwise) {
        return take(name).map(Member::textOrJson).orElse(otherwise);
    }

    private String flag(String name) {
        String text = text(name, "true");
        return text.matches("(?i)true|false") ? Names.key(text) : text;
    }

    private String optional(String name, Function<Member, String> spelling) {
        return take(name).map(spelling).map(SourceFingerprint::present).orElse(ABSENT);
    }

    private static String present(String text) {
        return "Optional[" + text + "]";
    }

    private static String texts(Member list) {
        return list(list, Member::textOrJson, ", ");
    }

    private static String list(Member list, Function<Member, String> item, String separator) {
        return list.isList() ? "[" + String.join(separator, list.list(item)) + "]" : list.json();
    }

    private static String upper(Member member) {
        return member.textOrJson().toUpperCase(Locale.ROOT);
    }

    private static String number(Member member) {
        return member.textOrJson().replaceFirst("^0+(?=\\d)", "");
    }

    private static String charset(Member member) {
        try {
            return Charset.forName(member.textOrJson()).name();
        } catch (IllegalArgumentException notJavas) {
            return member.textOrJson();
        }
    }

    private static String range(Member member) {
        Matcher corners = RANGE.matcher(upper(member).replace("$", ""));
        return corners.matches()
                ? "Range[firstRow=" + corners.group(2) + ", firstColumn=" + SheetColumns.number(corners.group(1))
                        + ", lastRow=" + corners.group(4) + ", lastColumn=" + SheetColumns.number(corners.group(3))
                        + "]"
                : member.textOrJson();
    }
}
