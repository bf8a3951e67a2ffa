package harness;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.LruBlockCache;
import org.apache.hadoop.hbase.regionserver.HStoreFile;

/**
 * Compares the local file "path" with the "cells" of "family", through HBase's store file reader.
 * Returns the index "levels" and whether the bloom filter "rejects" absent keys, or a "problem".
 */
final class ReadStoreFileCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    LocalFiles local = new LocalFiles(cluster, request);
    LruBlockCache cache = new LruBlockCache(64 << 20, 64 << 10, local.conf);
    HStoreFile file = local.open(new CacheConfig(local.conf, cache));
    try {
      StoreFileComparison comparison =
          new StoreFileComparison(
              file, ExpectedRows.all(request.path("cells"), request.bytes("family")));
      comparison.run();
      String warning = cluster.checksumWarnings.about(List.of(local.path.getName())).orElse(null);
      if (warning != null) {
        throw new AssertionError(warning);
      }
      return Map.of(
          "levels", file.getReader().getHFileReader().getTrailer().getNumDataIndexLevels(),
          "rejects", comparison.rejected > 0 ? 1 : 0);
    } catch (AssertionError e) {
      return Map.of("problem", e.getMessage());
    } catch (IOException | RuntimeException e) {
      return Map.of("problem", e.toString());
    } finally {
      file.closeStoreFile(false);
      cache.shutdown();
    }
  }
}
