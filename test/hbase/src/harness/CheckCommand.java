package harness;

import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/**
 * The standard check: compares "table" with the cells in the file "expected", then, unless
 * "as_loaded", again after a split and after a major compaction. Returns the counts of "rows" and
 * "cells", or a "problem".
 */
final class CheckCommand implements Command {
  private final Set<String> files = new HashSet<>();
  private String stage = "as loaded";

  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    TableName table = request.table();
    try {
      Comparison first = compare(cluster, request);
      if (!request.flag("as_loaded")) {
        stage = "after a split";
        SplitCommand.split(cluster, table, SplitKey.near(cluster, table, first.middleKey));
        compare(cluster, request);

        stage = "after a major compaction";
        CompactCommand.compact(cluster, table);
        compare(cluster, request);
      }
      return Map.of("rows", first.rows, "cells", first.cells);
    } catch (AssertionError e) {
      return Map.of("problem", stage + ": " + e.getMessage());
    }
  }

  private Comparison compare(Cluster cluster, Request request) throws IOException {
    for (HRegion region : cluster.regions(request.table())) {
      for (HStore store : region.getStores()) {
        store.getStorefiles().forEach(file -> files.add(file.getPath().getName()));
      }
    }
    try (Table table = cluster.connection.getTable(request.table())) {
      Comparison comparison = new Comparison(table, request.number("sample", 1));
      comparison.run(request.path("expected"));
      String warning = cluster.checksumWarnings.about(files).orElse(null);
      if (warning != null) {
        throw new AssertionError(warning);
      }
      return comparison;
    }
  }
}
