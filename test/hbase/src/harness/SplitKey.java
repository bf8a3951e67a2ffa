package harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Chooses where the standard check splits a table. The key must not start a region already. Nor may
 * it cut a file after its second row: whoever wrote that file, HBase 2.6.4's HalfStoreFileReader
 * then throws NullPointerException in a reverse scan.
 */
final class SplitKey {
  /** A split key becomes part of a row key in hbase:meta, so the longest keys would not fit. */
  private static final int MAX_LENGTH = 1000;

  private SplitKey() {}

  /** The first usable key from this one on. */
  static byte[] near(Cluster cluster, TableName table, byte[] wish) throws IOException {
    // Ranges of unusable keys, from the first to the last.
    TreeMap<byte[], byte[]> unusable = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (HRegion region : cluster.regions(table)) {
      byte[] start = region.getRegionInfo().getStartKey();
      unusable.merge(start, start, SplitKey::greater);
      region.flush(true);
      for (HStore store : region.getStores()) {
        for (HStoreFile file : store.getStorefiles()) {
          List<byte[]> rows = firstRows(file, 3);
          if (rows.size() == 3) {
            unusable.merge(after(rows.get(1)), rows.get(2), SplitKey::greater);
          }
        }
      }
    }

    byte[] key = Bytes.head(wish, Math.min(wish.length, MAX_LENGTH));
    for (Map.Entry<byte[], byte[]> range : unusable.entrySet()) {
      if (Bytes.compareTo(range.getKey(), key) <= 0) {
        key = greater(key, after(range.getValue()));
      }
    }
    return key;
  }

  private static List<byte[]> firstRows(HStoreFile file, int count) throws IOException {
    List<byte[]> rows = new ArrayList<>();
    StoreFileScanner scanner = file.getPreadScanner(false, HConstants.LATEST_TIMESTAMP, 0, false);
    try (scanner) {
      scanner.seek(KeyValue.LOWESTKEY);
      for (; scanner.peek() != null && rows.size() < count; scanner.next()) {
        if (rows.isEmpty() || !CellUtil.matchingRows(scanner.peek(), rows.get(rows.size() - 1))) {
          rows.add(CellUtil.cloneRow(scanner.peek()));
        }
      }
    }
    return rows;
  }

  private static byte[] after(byte[] key) {
    return Bytes.add(key, new byte[1]);
  }

  private static byte[] greater(byte[] a, byte[] b) {
    return Bytes.compareTo(a, b) >= 0 ? a : b;
  }
}
