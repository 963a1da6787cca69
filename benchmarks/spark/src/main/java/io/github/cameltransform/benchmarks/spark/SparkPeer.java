package io.github.cameltransform.benchmarks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** The cast and sort job on a local Spark, once for each line of input. Its arguments are the source and the output directory. */
public final class SparkPeer {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private SparkPeer() {}

    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = session()) {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            System.out.println("ready");
            while (requests.readLine() != null) {
                castSortWrite(spark, arguments[0], arguments[1]);
                System.out.println("written");
            }
        }
    }

    private static SparkSession session() {
        return SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", CORES)
                .config("spark.shuffle.compress", false)
                .getOrCreate();
    }

    private static void castSortWrite(SparkSession spark, String source, String output) {
        spark.read()
                .option("header", true)
                .schema("id bigint, site string, day date, epoch_seconds bigint, amount decimal(12,2), note string")
                .csv(source)
                .selectExpr("id", "site", "day", "timestamp_seconds(epoch_seconds) as sold_at", "amount", "note")
                // A sort samples its input first, and would parse the file twice. A shuffle proved quicker than a
                // cache.
                .repartition(CORES, col("id"))
                // The id is unique, so the other columns never decide.
                .orderBy("site", "day", "id")
                .write()
                .mode(SaveMode.Overwrite)
                .option("header", true)
                .option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss'Z'")
                .csv(output);
    }
}
