package io.github.cameltransform.internal.format.json;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a document's rows are, and what goes with them.
 *
 * @param names of the columns of rows that are arrays; empty if the first row holds them
 */
record JsonOptions(Optional<JsonPath> records, List<Carry> carry, List<String> names) implements FormatOptions.Group {
    /** A column from outside the rows. Past the steps that it shares with {@code records}, its path leads to one value. */
    record Carry(String name, JsonPath path) {}

    static JsonOptions in(FormatOptions options) {
        return options.find(JsonOptions.class).orElse(new JsonOptions(Optional.empty(), List.of(), List.of()));
    }

    static JsonOptions read(Member member) {
        Member.Members json = member.members("records", "carry", "names");
        Optional<JsonPath> records = json.optional("records").map(JsonOptions::pathOf);
        return new JsonOptions(
                records,
                json.optional("carry")
                        .map(carry -> carry.entries((name, path) -> carryOf(name, path, records)))
                        .orElse(List.of()),
                json.optional("names").map(JsonOptions::namesOf).orElse(List.of()));
    }

    private static JsonPath pathOf(Member member) {
        return JsonPath.parse(member.text())
                .orElseThrow(
                        () -> member.invalid("is not a path that can be followed. After $, write steps such as .key,"
                                + " ['any key'], [0] and [*], as in $.orders[*].lines[*]."));
    }

    private static Carry carryOf(String name, Member member, Optional<JsonPath> stated) {
        if (name.isEmpty() || !Texts.isStorable(name)) {
            throw member.invalid("has a name that no column can have. Rename it.");
        }
        JsonPath records =
                stated.orElseThrow(() -> member.invalid("needs json.records, the path of the rows. State it."));
        List<JsonPath.Step> steps = new ArrayList<>(pathOf(member).steps());
        int shared = 0;
        for (;
                shared < Math.min(steps.size(), records.length()) && covers(steps.get(shared), records.step(shared));
                shared++) {
            steps.set(shared, records.step(shared));
        }
        if (shared == steps.size() && shared < records.length()) {
            throw member.invalid("holds the rows themselves. Add the key of the value to carry.");
        }
        if (steps.stream().skip(shared).anyMatch(JsonPath.Wildcard.class::isInstance)) {
            throw member.invalid("leads to several values for one row, since " + records
                    + " does not share its wildcard. Pick one, as with [0], or end the path before the wildcard.");
        }
        return new Carry(name, new JsonPath(List.copyOf(steps)));
    }

    private static boolean covers(JsonPath.Step carried, JsonPath.Step ofRows) {
        return carried.equals(ofRows)
                || (carried == JsonPath.Wildcard.ITEMS && ofRows instanceof JsonPath.Index)
                || (carried == JsonPath.Wildcard.VALUES && ofRows instanceof JsonPath.Key);
    }

    private static List<String> namesOf(Member member) {
        List<String> names = member.list(Member::name);
        if (names.isEmpty()) {
            throw member.invalid("is empty. Name each column, or leave it out.");
        }
        for (String name : Names.repeated(names)) {
            throw member.invalid("has " + name + " twice. Names are compared without regard to case; rename one.");
        }
        return names;
    }
}
