package harness;

import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;

/** Flushes "table" and runs a major compaction to its end. */
final class CompactCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    compact(cluster, request.table());
    return null;
  }

  static void compact(Cluster cluster, TableName table) throws IOException {
    for (HRegion region : cluster.regions(table)) {
      region.flush(true);
      region.compact(true);
      for (HStore store : region.getStores()) {
        store.closeAndArchiveCompactedFiles();
        for (HStoreFile file : store.getStorefiles()) {
          if (file.isReference() || !file.isMajorCompactionResult()) {
            throw new AssertionError(file + " was not compacted");
          }
        }
      }
    }
  }
}
