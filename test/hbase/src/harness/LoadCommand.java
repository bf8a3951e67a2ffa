package harness;

import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;

/**
 * Loads a copy of the local "folder" into "table" with HBase's own loader, allowing "max_files" for
 * a family of a region. Returns the number of files. The loader reports success after skipping or
 * splitting a file, so this makes both an error.
 */
final class LoadCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    Configuration conf = new Configuration(cluster.conf);
    conf.set(BulkLoadHFiles.CREATE_TABLE_CONF_KEY, "no");
    conf.setLong(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, request.number("max_files", 32));

    Path copy = cluster.hdfs.makeQualified(new Path("/staging/" + UUID.randomUUID()));
    cluster.hdfs.copyFromLocalFile(new Path(request.path("folder").toUri()), copy);
    try {
      Set<String> offered = storeFiles(cluster, copy);
      Set<String> taken = new TreeSet<>();
      if (!offered.isEmpty()) {
        for (BulkLoadHFiles.LoadQueueItem item :
            BulkLoadHFiles.create(conf).bulkLoad(request.table(), copy).keySet()) {
          taken.add(shortName(item.getFilePath()));
        }
      }
      if (!taken.equals(offered)) {
        throw new AssertionError("the loader was given " + offered + " but took " + taken);
      }
      return taken.size();
    } finally {
      cluster.hdfs.delete(copy, true);
    }
  }

  private static Set<String> storeFiles(Cluster cluster, Path folder) throws IOException {
    Set<String> files = new TreeSet<>();
    for (FileStatus family : cluster.hdfs.listStatus(folder)) {
      if (family.isDirectory() && !family.getPath().getName().startsWith(".")) {
        for (FileStatus file : cluster.hdfs.listStatus(family.getPath())) {
          files.add(shortName(file.getPath()));
        }
      }
    }
    return files;
  }

  private static String shortName(Path file) {
    return file.getParent().getName() + "/" + file.getName();
  }
}
