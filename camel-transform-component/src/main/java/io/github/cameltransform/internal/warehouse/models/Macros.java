package io.github.cameltransform.internal.warehouse.models;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.warehouse.Graph;
import io.github.cameltransform.internal.warehouse.StoredMacros;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The functions that a project's SQL may call besides DuckDB's: its vetted macros, and the engine's Java functions. */
final class Macros {
    private final Map<String, Vetted> macros = new LinkedHashMap<>();
    private final Map<String, SqlFunction> javaFunctions = new HashMap<>();
    private final VettingPolicy policy;

    /** What a macro calls and reads includes what its own calls do. */
    record Vetted(Macro macro, Set<String> calls, Set<String> reads, StoredMacros.Entry entry) {}

    /** Every problem is added, and a macro that has one is left out. */
    Macros(List<Macro.Head> heads, Vetter vetter, List<SqlFunction> functions, Problems problems) {
        functions.forEach(function -> javaFunctions.put(Names.key(function.name()), function));
        Map<String, Macro.Head> byName = new TreeMap<>();
        for (Macro.Head head : heads) {
            if (vetter.isBuiltIn(head.name())
                    || javaFunctions.containsKey(head.name())
                    || byName.putIfAbsent(head.name(), head) != null) {
                problems.add(head.location()
                        .invalid("there is a function or a macro named " + head.name() + " already. Rename this one.")
                        .error());
            }
        }
        Set<String> tables = byName.values().stream()
                .filter(Macro.Head::isTable)
                .map(Macro.Head::name)
                .collect(Collectors.toSet());
        VettingPolicy.OwnFunctions java = VettingPolicy.OwnFunctions.of(functions);
        VettingPolicy forBodies =
                VettingPolicy.ofDatabase(java.plus(new VettingPolicy.OwnFunctions(byName.keySet(), Set.of(), tables)));
        Map<String, Macro> parsed = new TreeMap<>();
        byName.forEach((name, head) -> problems.attempt(
                        () -> head.location().owning(() -> head.parse(vetter.parser(), tables)))
                .ifPresent(macro -> parsed.put(name, macro)));
        Graph graph =
                new Graph(parsed.keySet(), name -> callsOf(requireNonNull(parsed.get(name)), forBodies.functions()));
        for (List<String> cycle : graph.cycles()) {
            problems.add(requireNonNull(parsed.get(cycle.get(0))).location().own(Graph.error("macros", cycle)));
        }
        for (String name : graph.order()) {
            Macro macro = requireNonNull(parsed.get(name));
            problems.attempt(() -> macro.location().owning(() -> vet(macro, vetter, forBodies)))
                    .ifPresent(vetted -> macros.put(name, vetted));
        }
        Set<String> varying = StoredMacros.asFunctions(
                        all().stream().map(Vetted::entry).toList())
                .varying();
        this.policy =
                forBodies.with(forBodies.functions().plus(new VettingPolicy.OwnFunctions(Set.of(), varying, Set.of())));
    }

    VettingPolicy policy() {
        return policy;
    }

    /** Each after those that it calls. */
    Collection<Vetted> all() {
        return macros.values();
    }

    /** The keys of the own functions that the SELECT calls, directly or not. */
    Set<String> calledBy(Select select) {
        return withTheirCalls(select.functionNames().stream()
                .filter(policy.functions().all()::contains)
                .toList());
    }

    /** What keeps the SELECT from giving the same rows again, such as the clock. */
    Optional<TransformError> whyVarying(Select select, Vetter vetter) {
        return vetter.vet(select, policy.derivableAgain()).problems().stream().findFirst();
    }

    Set<String> readsOf(String function) {
        return Optional.ofNullable(macros.get(function)).map(Vetted::reads).orElse(Set.of());
    }

    String fingerprintOf(String function) {
        Vetted macro = macros.get(function);
        SqlFunction java = javaFunctions.get(function);
        return function + " " + (macro != null ? macro.entry().fingerprint() : java != null ? java.version() : "");
    }

    private Vetted vet(Macro macro, Vetter vetter, VettingPolicy forBodies) {
        Set<String> calls = withTheirCalls(callsOf(macro, forBodies.functions()));
        Set<String> reads = new TreeSet<>();
        calls.forEach(call -> reads.addAll(readsOf(call)));
        boolean varying = calls.stream()
                .map(macros::get)
                .anyMatch(other -> other != null && other.entry().varying());
        for (Select select : macro.selects()) {
            reads.addAll(vetter.vet(select, forBodies).readsOrThrow(new Problems()));
            varying |=
                    !vetter.vet(select, forBodies.derivableAgain()).problems().isEmpty();
        }
        String fingerprint = Sha256.of(Fragment.of(macro.definition()).compact());
        return new Vetted(
                macro,
                calls,
                reads,
                new StoredMacros.Entry(macro.name(), macro.isTable(), varying || !reads.isEmpty(), fingerprint));
    }

    private static List<String> callsOf(Macro macro, VettingPolicy.OwnFunctions own) {
        return macro.selects().stream()
                .flatMap(select -> select.functionNames().stream())
                .filter(own.all()::contains)
                .toList();
    }

    private Set<String> withTheirCalls(List<String> direct) {
        Set<String> calls = new TreeSet<>(direct);
        direct.stream().map(macros::get).filter(Objects::nonNull).forEach(macro -> calls.addAll(macro.calls()));
        return calls;
    }
}
