import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.BloomFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads a folder of HFiles with HBase's own reader. Data blocks are never cached; for gets, index and bloom blocks
 * are, as on a region server.
 *
 * "read DIR" hashes every cell, "scan DIR" only touches each, and "get DIR FILE" fetches the rows whose keys FILE
 * lists, one a line, in hex.
 */
public final class Read {
  private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private record Totals(long cells, long sum) {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("get")) {
      List<byte[]> keys = Files.readAllLines(Path.of(args[2])).stream().map(HexFormat.of()::parseHex).toList();
      get(open(args[1], true), keys);
      return;
    }
    boolean hash = args[0].equals("read");
    long start = System.nanoTime();
    Totals totals = scanAll(open(args[1], false), hash);
    System.out.printf(Locale.ROOT, "inner_s=%.3f cells=%d %s=%016x%n",
        (System.nanoTime() - start) / 1e9, totals.cells, hash ? "hash" : "sum", totals.sum);
  }

  /** Opens the files below the folder, except those with a dot or an underscore at the start of a name. */
  private static List<StoreFileReader> open(String dir, boolean cacheIndex) throws IOException {
    Configuration conf = HFiles.configuration();
    Compression.Algorithm.ZSTD.reload(conf);
    FileSystem fs = HFiles.fileSystem(conf);
    CacheConfig cache = !cacheIndex ? CacheConfig.DISABLED
        : new CacheConfig(conf, new LruBlockCache(256 << 20, HFiles.BLOCK_SIZE, false));
    List<StoreFileReader> readers = new ArrayList<>();
    Path root = Path.of(dir).toAbsolutePath();
    try (var paths = Files.walk(root)) {
      for (Path path : paths.filter(Files::isRegularFile).sorted().toList()) {
        if (!root.relativize(path).toString().matches("(.*/)?[._].*")) {
          var hadoopPath = new org.apache.hadoop.fs.Path(path.toUri());
          var info = StoreFileInfo.createStoreFileInfoForHFile(conf, fs, hadoopPath, true);
          HStoreFile file = new HStoreFile(info, BloomType.ROW, cache);
          file.initReader();
          readers.add(file.getReader());
        }
      }
    }
    return readers;
  }

  private static Totals scanAll(List<StoreFileReader> readers, boolean hash) throws Exception {
    List<Callable<Totals>> scans = new ArrayList<>();
    readers.forEach(reader -> scans.add(() -> scan(reader, hash)));
    ExecutorService threads = Executors.newFixedThreadPool(Job.parts());
    Totals totals = new Totals(0, 0);
    try {
      for (Future<Totals> scan : threads.invokeAll(scans)) {
        totals = new Totals(totals.cells + scan.get().cells, totals.sum + scan.get().sum);
      }
    } finally {
      threads.shutdown();
    }
    return totals;
  }

  @SuppressWarnings("deprecation") // the bare scanner is the fastest way through a file
  private static Totals scan(StoreFileReader reader, boolean hash) throws IOException {
    long cells = 0;
    long sum = 0;
    try (HFileScanner scanner = reader.getScanner(false, true)) {
      for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
        Cell cell = scanner.getCell();
        sum += hash ? hash(cell) : touch(cell);
        cells++;
      }
    }
    reader.close(false);
    return new Totals(cells, sum);
  }

  private static long touch(Cell cell) {
    int length = cell.getValueLength();
    return cell.getRowLength() + cell.getQualifierLength() + length
        + (length == 0 ? 0 : cell.getValueArray()[cell.getValueOffset()]);
  }

  /** The cells' hashes are added up, so the total does not depend on order or on how files divide the rows. */
  private static long hash(Cell cell) {
    long hash = mix(cell.getTimestamp() << 8 | cell.getType().getCode() & 0xff,
        cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
    hash = mix(hash, cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
    hash = mix(hash, cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    return mix(hash, cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
  }

  private static long mix(long hash, byte[] bytes, int at, int length) {
    int end = at + length;
    for (; at + 8 <= end; at += 8) {
      hash = stir(hash ^ (long) LONG.get(bytes, at));
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = tail << 8 | bytes[at] & 0xff;
    }
    return stir(stir(hash ^ tail) + length);
  }

  private static long stir(long hash) {
    hash *= 0x9e3779b97f4a7c15L;
    return hash ^ hash >>> 29;
  }

  /** Times the gets alone, on one thread. An untimed pass first compiles the code and fills the index cache. */
  private static void get(List<StoreFileReader> readers, List<byte[]> keys) throws IOException {
    byte[][] firstRows = readers.stream().map(r -> CellUtil.cloneRow(r.getFirstKey().get())).toArray(byte[][]::new);
    byte[][] lastRows = readers.stream().map(r -> r.getLastRowKey().get()).toArray(byte[][]::new);
    long cells = 0;
    long nanos = 0;
    for (int pass = 0; pass < 2; pass++) {
      long start = System.nanoTime();
      cells = 0;
      for (byte[] key : keys) {
        for (int i = 0; i < readers.size(); i++) {
          if (Bytes.compareTo(key, firstRows[i]) >= 0 && Bytes.compareTo(key, lastRows[i]) <= 0) {
            cells += getRow(readers.get(i), key);
          }
        }
      }
      nanos = System.nanoTime() - start;
    }
    System.out.printf(Locale.ROOT, "inner_s=%.3f cells=%d%n", nanos / 1e9, cells);
  }

  private static int getRow(StoreFileReader reader, byte[] key) throws IOException {
    BloomFilter bloom = reader.getGeneralBloomFilter();
    if (reader.getBloomFilterType() == BloomType.ROW && !bloom.contains(key, 0, key.length, null)) {
      return 0;
    }
    int cells = 0;
    try (StoreFileScanner scanner = reader.getStoreFileScanner(false, true, false, Long.MAX_VALUE, 0, false)) {
      scanner.seek(PrivateCellUtil.createFirstOnRow(key));
      for (; scanner.peek() != null && CellUtil.matchingRows(scanner.peek(), key); scanner.next()) {
        cells++;
      }
    }
    return cells;
  }
}
