package harness;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.FixedFileTrailer;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.HStoreFile;

/** Returns the file "info" and the "trailer" of the local file "path", as HBase parses them. */
final class FileInfoCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    HStoreFile file = new LocalFiles(cluster, request).open(CacheConfig.DISABLED);
    try {
      HFile.Reader reader = file.getReader().getHFileReader();
      Map<String, String> info = new TreeMap<>();
      reader.getHFileInfo().forEach((key, value) -> info.put(Request.text(key), Request.text(value)));
      return Map.of("info", info, "trailer", describe(reader.getTrailer()));
    } finally {
      file.closeStoreFile(false);
    }
  }

  private static Map<String, Long> describe(FixedFileTrailer trailer) {
    return Map.of(
        "file_info_offset", trailer.getFileInfoOffset(),
        "root_offset", trailer.getLoadOnOpenDataOffset(),
        "index_bytes", trailer.getUncompressedDataIndexSize(),
        "total_bytes", trailer.getTotalUncompressedBytes(),
        "root_count", (long) trailer.getDataIndexCount(),
        "meta_count", (long) trailer.getMetaIndexCount(),
        "cells", trailer.getEntryCount(),
        "levels", (long) trailer.getNumDataIndexLevels(),
        "first_data_offset", trailer.getFirstDataBlockOffset(),
        "last_data_offset", trailer.getLastDataBlockOffset());
  }
}
