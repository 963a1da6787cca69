package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/**
 * What a drafted recipe says of how its file is read.
 *
 * @param member the member of the source that holds the values
 * @param partRead of the file, in words
 * @param notes sentences for the recipe's heading
 * @param startOption how to say that the table starts elsewhere, if its names come from a header
 */
public record DraftedOptions(
        String member, ObjectNode values, String partRead, List<String> notes, Optional<String> startOption) {
    public static DraftedOptions ofWholeFile(String member, ObjectNode values, Optional<String> startOption) {
        return new DraftedOptions(member, values, "all", List.of(), startOption);
    }
}
