package harness;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** Splits "table" at "key". The halves read the old files, and cannot split, until compacted. */
final class SplitCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    split(cluster, request.table(), request.bytes("key"));
    return null;
  }

  static void split(Cluster cluster, TableName table, byte[] key)
      throws IOException, InterruptedException, ExecutionException {
    int before = cluster.regions(table).size();
    for (HRegion region : cluster.regions(table)) {
      if (region.getRegionInfo().containsRow(key)) {
        cluster.admin.splitRegionAsync(region.getRegionInfo().getRegionName(), key).get();
      }
    }
    if (cluster.regions(table).size() != before + 1) {
      throw new AssertionError(table + " did not split");
    }
  }
}
