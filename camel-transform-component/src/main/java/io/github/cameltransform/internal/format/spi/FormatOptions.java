package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.document.Member;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** The members of a source that belong to formats. It may state several, as the format can depend on the data. */
public record FormatOptions(List<Group> groups) {
    public static final FormatOptions NONE = new FormatOptions(List.of());

    /** One such member, as its format has read it. */
    public interface Group {
        default Optional<Charset> encoding() {
            return Optional.empty();
        }

        default Spelling spelling() {
            return Spelling.PLAIN;
        }
    }

    public interface Reader {
        /** A source has types under typed binding, or if it states them. */
        Group read(Member member, boolean hasTypes);
    }

    public <T extends Group> Optional<T> find(Class<T> type) {
        return groups.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** It holds for text in any format, whichever member states it. */
    public Optional<Charset> encoding() {
        return groups.stream().flatMap(group -> group.encoding().stream()).findFirst();
    }

    /** It holds for every format of plain text, whichever member states it. */
    public Spelling spelling() {
        return groups.stream()
                .map(Group::spelling)
                .filter(spelling -> !spelling.equals(Spelling.PLAIN))
                .findFirst()
                .orElse(Spelling.PLAIN);
    }
}
