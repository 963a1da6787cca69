package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows {@code same_as} from one source of a list to another. */
public final class SourceLinks {
    /** @param formatMembers the names of the formats whose options it states */
    record Stated(SourceDefinition source, Member member, Set<String> formatMembers) {}

    private SourceLinks() {}

    /** The sources, each with the entry and the format of the one that it is the same as, unless it has its own. */
    static List<Stated> resolve(List<Stated> stated) {
        Map<String, Stated> byKey = new HashMap<>();
        stated.forEach(one -> byKey.put(Names.key(one.source().name()), one));
        Map<String, SourceDefinition> resolved = new HashMap<>();
        for (Stated start : stated) {
            // The chain is walked only as far as a source that is done, and settled from there backwards.
            Deque<Stated> chain = new ArrayDeque<>();
            Set<String> seen = new LinkedHashSet<>();
            Stated link = start;
            while (!resolved.containsKey(link.source().name())
                    && link.source().origin() instanceof SourceDefinition.SameAs other) {
                if (!seen.add(link.source().name())) {
                    throw link.member()
                            .invalid("is the same as itself: " + String.join(" -> ", seen) + " -> "
                                    + link.source().name() + ". Remove same_as from the one that has the data.");
                }
                chain.push(link);
                Stated next = byKey.get(Names.key(other.source()));
                if (next == null) {
                    throw link.member()
                            .invalid("is the same as " + other.source() + ", which is no source. The sources are: "
                                    + Names.list(stated.stream()
                                            .map(one -> one.source().name())
                                            .toList()) + ".");
                }
                link = next;
            }
            SourceDefinition last = resolved.getOrDefault(link.source().name(), link.source());
            for (Stated heir : chain) {
                last = inheriting(heir, last);
                resolved.put(last.name(), last);
            }
        }
        return stated.stream()
                .map(one -> new Stated(
                        resolved.getOrDefault(one.source().name(), one.source()), one.member(), one.formatMembers()))
                .toList();
    }

    /** The source, and then each that the one before it is the same as. */
    public static List<SourceDefinition> chain(SourceDefinition source, List<SourceDefinition> all) {
        List<SourceDefinition> chain = new ArrayList<>(List.of(source));
        while (chain.get(chain.size() - 1).origin() instanceof SourceDefinition.SameAs other) {
            chain.add(all.stream()
                    .filter(one -> Names.key(one.name()).equals(Names.key(other.source())))
                    .findFirst()
                    .orElseThrow());
        }
        return chain;
    }

    /** The source with the origin at the end of its chain, so that it can be read without the others. */
    public static SourceDefinition standalone(SourceDefinition source, List<SourceDefinition> all) {
        List<SourceDefinition> chain = chain(source, all);
        return source.withOrigin(chain.get(chain.size() - 1).origin());
    }

    private static SourceDefinition inheriting(Stated heir, SourceDefinition other) {
        SourceDefinition source = heir.source();
        boolean severalFiles = other.origin() instanceof SourceDefinition.FromGlob
                || other.origin() instanceof SourceDefinition.FromPages;
        if (severalFiles && !source.isCollection()) {
            throw heir.member()
                    .invalid("is the same as " + other.name() + ", which is many files. Add kind: collection.");
        }
        if (source.entry().isPresent()) {
            return source;
        }
        Optional<InputFormat> format = source.format()
                .or(() -> other.format()
                        .filter(its -> heir.formatMembers().isEmpty()
                                || heir.formatMembers().contains(its.id())));
        return source.reading(other.entry(), format);
    }
}
