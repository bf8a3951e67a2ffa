package hfileload;

import static hfileload.Failure.quote;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** Hands staged copies to HBase's own loader, and makes sure that it took them all. */
final class BulkLoad {
  private static final String PREFIX_LENGTH = "RowPrefixBloomFilter.prefix_length";

  private BulkLoad() {}

  /** Returns how many of the files HBase had to cut because they span regions. */
  static int load(Target target, FileSystem fs, Map<String, List<Path>> copies) throws IOException {
    // To cut a file of a ROWPREFIX family, HBase's loader needs the prefix length as its own
    // setting.  Families that disagree on it cannot share a pass.
    Map<String, Map<byte[], List<Path>>> passes = new HashMap<>();
    copies.forEach((family, files) -> passes
        .computeIfAbsent(target.familySetting(family, PREFIX_LENGTH),
            length -> new TreeMap<>(Bytes.BYTES_COMPARATOR))
        .put(Bytes.toBytes(family), files));

    int cut = 0;
    for (Map.Entry<String, Map<byte[], List<Path>>> pass : passes.entrySet()) {
      Set<Path> taken = loadPass(target, pass.getKey(), pass.getValue());
      for (List<Path> family : pass.getValue().values()) {
        cut += checkTaken(fs, family, taken);
      }
    }
    return cut;
  }

  private static Set<Path> loadPass(Target target, String prefixLength, Map<byte[], List<Path>> files)
      throws Failure {
    Configuration conf = new Configuration(target.conf);
    conf.setInt(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, Integer.MAX_VALUE);
    conf.setBoolean(BulkLoadHFiles.ALWAYS_COPY_FILES, false);
    if (prefixLength != null) {
      conf.set(PREFIX_LENGTH, prefixLength);
    }
    try {
      Set<Path> taken = new HashSet<>();
      BulkLoadHFiles.create(conf).bulkLoad(target.name, files).keySet()
          .forEach(item -> taken.add(item.getFilePath()));
      return taken;
    } catch (IOException | RuntimeException e) {
      throw new Failure("HBase could not load the files into table " + quote(target.name),
          "The region servers' logs say why; each of them needs the files' codec and access to the "
              + "staging folder. Then run the same command again.", e);
    }
  }

  /**
   * HBase's loader skips a file that is missing or seems empty, and still succeeds.  It deletes a
   * file that it cuts, and reports the pieces, which lie in a subfolder, in its place.
   */
  private static int checkTaken(FileSystem fs, List<Path> family, Set<Path> taken) throws IOException {
    Path folder = family.get(0).getParent();
    if (!fs.exists(folder)) {
      throw skipped(folder);
    }
    for (RemoteIterator<LocatedFileStatus> left = fs.listFiles(folder, true); left.hasNext();) {
      if (!taken.contains(left.next().getPath())) {
        throw skipped(folder);
      }
    }
    int cut = (int) family.stream().filter(file -> !taken.contains(file)).count();
    long pieces = taken.stream().filter(file -> file.getParent().getParent().equals(folder)).count();
    if (pieces < 2L * cut) {
      throw skipped(folder);
    }
    return cut;
  }

  private static Failure skipped(Path folder) {
    return new Failure("HBase did not take every file in " + quote(folder),
        "Run the same command again. If that fails too, check the export with hfile_verify().");
  }
}
