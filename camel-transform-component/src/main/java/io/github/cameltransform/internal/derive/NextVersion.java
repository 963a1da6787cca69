package io.github.cameltransform.internal.derive;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.plan.ModeSteps;
import io.github.cameltransform.internal.recipe.TableOptions;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.Partition;
import io.github.cameltransform.internal.table.Role;
import io.github.cameltransform.internal.table.TableSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The version that a batch makes of a table's last one.
 *
 * @param rows those of the partitions that are written
 * @param untouched the last version's other partitions
 */
record NextVersion(
        FinishedRows rows, List<FinishedRows> beside, List<LastVersion.Part> untouched, Outputs.VersionStep step) {
    private static final int KEYS_SHOWN = 5;

    static NextVersion of(FinishedRows batch, Optional<FinishedRows> deleted, ModeSteps mode, StoredRows stored) {
        Sandbox sandbox = stored.sandbox();
        LastVersion last = stored.last();
        Contract contract = stored.widen(batch.contract());
        DeclaredTable table = contract.table();
        Contract keys = Role.DELETIONS.contractOf(contract);
        boolean discard = last.use() == LastVersion.Use.DISCARD;
        boolean rewrite = discard
                || last.rewrite()
                || !last.contract().map(Contract::standIn).equals(Optional.of(contract.standIn()));

        String added = StoredRows.convert(batch.select(), batch.contract(), contract.withoutValidity());
        Map<String, String> relations = new LinkedHashMap<>();
        List<Partition> ofBatch = table.isPartitioned() ? Partition.listOf(added, table, sandbox) : List.of();
        List<Partition> newer = ofBatch.stream()
                .filter(partition -> last.newerPartitions().contains(partition.path()))
                .toList();
        relations.put(ModeSteps.BATCH, newer.isEmpty() ? added : Partition.without(newer, added, table));
        if (table.options().mode() == TableOptions.Mode.UPSERT) {
            relations.put(
                    ModeSteps.DELETED,
                    deleted.map(rows -> StoredRows.convert(rows.select(), rows.contract(), keys))
                            .orElse(keys.standIn()));
            relations.put(
                    ModeSteps.LAST_DELETIONS,
                    stored.select(last.deletions().stream().toList(), Role.DELETIONS, keys));
        }
        Set<String> touched = new HashSet<>(ofBatch.stream()
                .filter(partition -> !newer.contains(partition))
                .map(Partition::path)
                .toList());
        boolean byPartition = !rewrite && isMergedByPartition(table);
        deleted.filter(any -> byPartition)
                .ifPresent(rows -> Partition.listOf(rows.select(), table, sandbox)
                        .forEach(partition -> touched.add(partition.path())));
        Map<Boolean, List<LastVersion.Part>> isRead = last.parts().stream()
                .collect(Collectors.partitioningBy(
                        part -> !byPartition || touched.contains(part.summary().partition())));
        String earlier = stored.select(requireNonNull(isRead.get(true)), Role.TABLE, contract);
        if (last.rewrite() && !discard && table.options().mode() == TableOptions.Mode.UPSERT) {
            requireUniqueKeys(
                    List.of(earlier), contract, "the published version", "Publish it without them first", sandbox);
        }

        Function<String, List<Relation>> over =
                lastRows -> Stream.concat(Stream.of(Map.entry(ModeSteps.LAST, lastRows)), relations.entrySet().stream())
                        .<Relation>map(named -> new Relation.Source(named.getKey(), named.getValue()))
                        .toList();
        List<Relation> steps = Stream.concat(
                        over.apply(discard ? contract.standIn() : earlier).stream(), mode.steps().stream())
                .toList();
        String next = "from " + ModeSteps.NEXT;
        if (table.options().mode() == TableOptions.Mode.REPLACE_PARTITIONS && !byPartition) {
            // The partitions that the batch lacks were read only to be written again.
            List<Partition> replaced = ofBatch.stream()
                    .filter(partition -> !newer.contains(partition))
                    .toList();
            next += " union all "
                    + (replaced.isEmpty()
                            ? "from " + ModeSteps.LAST
                            : Partition.without(replaced, "from " + ModeSteps.LAST, table));
        }
        FinishedRows rows =
                FinishedRows.of(contract, steps, next, sandbox.file(stored.filePrefix() + "-next"), sandbox);

        List<FinishedRows> beside = new ArrayList<>();
        if (table.options().newestBy().isPresent()
                && (deleted.isPresent() || last.deletions().isPresent())) {
            beside.add(FinishedRows.of(
                    keys,
                    steps,
                    "from " + ModeSteps.NEXT_DELETIONS,
                    sandbox.file(stored.filePrefix() + "-deletions"),
                    sandbox));
        }
        Optional<Boolean> rowsChanged = Optional.empty();
        if (table.options().changes()) {
            Relation.Step changes =
                    mode.changesOfBatch().filter(any -> !discard).orElse(mode.changes());
            List<Relation> both = Stream.concat(
                            over.apply(earlier).stream(),
                            Stream.of(
                                    new Relation.Source(
                                            ModeSteps.NEXT, rows.select(), List.of(), Relation.Scan.FOR_EACH_READER),
                                    changes))
                    .toList();
            FinishedRows difference = FinishedRows.of(
                    Role.CHANGES.contractOf(contract),
                    both,
                    "from " + ModeSteps.CHANGES,
                    sandbox.file(stored.filePrefix() + "-changes"),
                    sandbox);
            beside.add(difference);
            rowsChanged = Optional.of(difference.rowCount() > 0);
        } else if (rewrite) {
            rowsChanged = Optional.of(rows.rowCount()
                            != last.parts().stream()
                                    .mapToLong(part -> part.summary().rowCount())
                                    .sum()
                    || !sandbox.query("(" + rows.select() + ") except all (" + earlier + ") limit 1")
                            .isEmpty());
        }
        List<LastVersion.Part> untouched = requireNonNull(isRead.get(false));
        return new NextVersion(
                rows,
                beside,
                untouched,
                new Outputs.VersionStep(
                        untouched.stream().map(LastVersion.Part::summary).toList(),
                        ofBatch.stream().map(Partition::path).toList(),
                        rowsChanged));
    }

    /** Throws if two of the rows, taken together, have one key. */
    static void requireUniqueKeys(List<String> rows, Contract table, String subject, String cure, Sandbox sandbox) {
        Contract key = table.withColumns(table.table().keyColumns().stream()
                .map(name -> table.column(name).orElseThrow())
                .toList());
        String keys = rows.stream()
                .map(select -> "select " + key.selectList() + " from (" + select + ")")
                .collect(joining(" union all "));
        List<List<String>> repeated =
                sandbox.query(new TableSql(key).asJson("from (" + keys + ") group by all having count(*) > 1")
                        + " limit " + KEYS_SHOWN);
        if (!repeated.isEmpty()) {
            throw ErrorCode.TRANSFORM_CHECK_FAILED
                    .error(subject + " of table " + table.table().name() + " repeats keys, such as "
                            + repeated.stream().map(row -> row.get(0)).collect(joining(", ")) + ". " + cure + ".")
                    .exception();
        }
    }

    /** Whether a batch can change only the partitions in which it has rows. */
    private static boolean isMergedByPartition(DeclaredTable table) {
        return table.isPartitioned()
                && switch (table.options().mode()) {
                    case APPEND, REPLACE_PARTITIONS -> true;
                    case UPSERT -> table.keyColumns().containsAll(table.partitionColumns());
                    case REPLACE, HISTORY -> false;
                };
    }
}
