package harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;

/** Flushes "table" and copies its store files, under their own names, to "folder"/FAMILY. */
final class CopyOutCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    for (HRegion region : cluster.regions(request.table())) {
      region.flush(true);
      for (HStore store : region.getStores()) {
        Path folder = request.path("folder").resolve(store.getColumnFamilyName());
        Files.createDirectories(folder);
        for (HStoreFile file : store.getStorefiles()) {
          try (InputStream bytes = cluster.hdfs.open(file.getPath())) {
            Files.copy(bytes, folder.resolve(file.getPath().getName()));
          }
        }
      }
    }
    return null;
  }
}
