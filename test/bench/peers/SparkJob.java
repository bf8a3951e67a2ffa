import java.io.IOException;
import java.io.Serializable;
import java.sql.Connection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;

/** The usual Spark bulk-load job: read over JDBC, shuffle one record per row to its region, sort, write a file each. */
public final class SparkJob {
  public static void main(String[] args) throws Exception {
    SparkConf conf = new SparkConf()
        .setMaster("local[" + Job.parts() + "]")
        .setAppName("hfile peer")
        .set("spark.ui.enabled", "false")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.kryo.referenceTracking", "false")
        .set("spark.kryo.unsafe", "true")
        .set("spark.shuffle.compress", "false") // no network to spare
        .set("spark.shuffle.spill.compress", "false")
        .set("spark.shuffle.checksum.enabled", "false")
        .set("spark.shuffle.file.buffer", "1m")
        .set("spark.memory.fraction", "0.8")
        .set("spark.sql.adaptive.enabled", "false");
    try (SparkSession spark = SparkSession.builder().config(conf).getOrCreate()) {
      Job.time(args, (job, connection) -> export(spark, job, connection));
    }
  }

  private static void export(SparkSession spark, Job job, Connection connection) throws Exception {
    byte[][] splits = job.splitKeys(connection);
    rows(read(spark, job, splits))
        .mapToPair(row -> new Tuple2<>(row.getBinary(0), bytes(row)))
        .repartitionAndSortWithinPartitions(new Regions(splits), new KeyOrder())
        .values()
        .foreachPartition(rows -> write(job, rows));
  }

  /** The server prints the values, since Spark spells timestamps differently. Reading them as binary skips Strings. */
  private static Dataset<Row> read(SparkSession spark, Job job, byte[][] splits) {
    String[] ranges = IntStream.rangeClosed(0, splits.length)
        .mapToObj(part -> job.inRange(splits, part)).toArray(String[]::new);
    Properties options = Job.login();
    options.setProperty("driver", "org.postgresql.Driver");
    options.setProperty("fetchsize", "10000");
    options.setProperty("customSchema", "`" + job.key().name() + "` BINARY, "
        + job.cells().stream().map(cell -> "`" + cell.name() + "` BINARY").collect(Collectors.joining(", ")));
    return spark.read().jdbc(Job.url(), "(" + job.select(SparkJob::spell) + ") q", ranges, options);
  }

  /** Only a boolean's cast differs from the text that the server sends anyway, and casts cost time. */
  private static String spell(Job.Column column) {
    return column.type().equals("bool") ? column.stored() : column.quoted();
  }

  /** Spark's internal rows, which skips the conversion to Row objects. */
  private static JavaRDD<InternalRow> rows(Dataset<Row> table) {
    return table.queryExecution().toRdd().toJavaRDD();
  }

  private static byte[] bytes(InternalRow row) {
    return ((UnsafeRow) row).copy().getBytes();
  }

  private static void write(Job job, Iterator<byte[]> rows) throws IOException {
    byte[][] qualifiers = job.qualifiers();
    StoreFileWriter writer = HFiles.create(job.codec(), HFiles.path(job.dir(), TaskContext.getPartitionId()));
    UnsafeRow fields = new UnsafeRow(1 + qualifiers.length);
    while (rows.hasNext()) {
      byte[] row = rows.next();
      fields.pointTo(row, Platform.BYTE_ARRAY_OFFSET, row.length);
      long key = fields.getLong(0); // a field's slot holds its offset above its length
      for (int i = 0; i < qualifiers.length; i++) {
        long value = fields.getLong(1 + i);
        writer.append(new RowWriter.View(row, (int) (key >> 32), (short) key, qualifiers[i],
            (int) (value >> 32), (int) value));
      }
    }
    HFiles.finish(writer);
  }

  private static final class KeyOrder implements Comparator<byte[]>, Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public int compare(byte[] a, byte[] b) {
      return Arrays.compareUnsigned(a, b);
    }
  }

  private static final class Regions extends Partitioner {
    private static final long serialVersionUID = 1;

    private final byte[][] splits;

    Regions(byte[][] splits) {
      this.splits = splits;
    }

    @Override
    public int numPartitions() {
      return splits.length + 1;
    }

    @Override
    public int getPartition(Object key) {
      return Math.abs(Arrays.binarySearch(splits, (byte[]) key, Arrays::compareUnsigned) + 1);
    }
  }
}
