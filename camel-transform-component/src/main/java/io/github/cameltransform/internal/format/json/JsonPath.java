package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of JSONPath that can be followed in one pass over a document. */
record JsonPath(List<Step> steps) {
    static final JsonPath ROOT = new JsonPath(List.of());

    private static final Pattern BARE_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
    private static final Pattern STEP = Pattern.compile("(?<items>\\[\\*])|(?<values>\\.\\*)|\\[(?<index>\\d{1,9})]"
            + "|\\.(?<bare>[^.\\[\\]*'\"]++)"
            + "|\\[(?<quoted>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")]");

    /** Each prints as a path spells it. */
    sealed interface Step {}

    record Key(String name) implements Step {
        @Override
        public String toString() {
            if (BARE_KEY.matcher(name).matches()) {
                return "." + name;
            }
            String quoted = Json.text(name);
            return "['"
                    + quoted.substring(1, quoted.length() - 1)
                            .replace("\\\"", "\"")
                            .replace("'", "\\'") + "']";
        }
    }

    record Index(int place) implements Step {
        @Override
        public String toString() {
            return "[" + place + "]";
        }
    }

    enum Wildcard implements Step {
        ITEMS,
        VALUES;

        @Override
        public String toString() {
            return this == ITEMS ? "[*]" : ".*";
        }
    }

    /** Nothing, if the text is no such path. */
    static Optional<JsonPath> parse(String text) {
        if (!text.startsWith("$")) {
            return Optional.empty();
        }
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        for (int at = 1; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                return Optional.empty();
            }
            try {
                steps.add(stepOf(step));
            } catch (JsonProcessingException badEscape) {
                return Optional.empty();
            }
        }
        return Optional.of(new JsonPath(List.copyOf(steps)));
    }

    private static Step stepOf(Matcher step) throws JsonProcessingException {
        if (step.group("bare") != null) {
            return new Key(step.group("bare"));
        }
        if (step.group("quoted") != null) {
            return new Key(Json.MAPPER
                    .readerFor(String.class)
                    .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                    .readValue(step.group("quoted")));
        }
        if (step.group("index") != null) {
            return new Index(Integer.parseInt(step.group("index")));
        }
        return step.group("items") != null ? Wildcard.ITEMS : Wildcard.VALUES;
    }

    int length() {
        return steps.size();
    }

    Step step(int depth) {
        return steps.get(depth);
    }

    JsonPath first(int count) {
        return new JsonPath(steps.subList(0, count));
    }

    JsonPath then(Step step) {
        return new JsonPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    /** How many steps the two share at their start. */
    int shared(JsonPath other) {
        int count = 0;
        while (count < Math.min(length(), other.length()) && step(count).equals(other.step(count))) {
            count++;
        }
        return count;
    }

    @Override
    public String toString() {
        return steps.stream().map(Step::toString).collect(Collectors.joining("", "$", ""));
    }
}
