package harness;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.fs.HFileSystem;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;

/** Lets HBase's store file classes work on the local file "path", with more settings in "conf". */
final class LocalFiles {
  /** Hadoop's own local file system adds .crc files, and starts a process to set each mode. */
  private static final class Plain extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }

  final Configuration conf;
  final FileSystem fs;
  final Path path;

  LocalFiles(Cluster cluster, Request request) throws IOException {
    conf = new Configuration(cluster.conf);
    conf.set("fs.defaultFS", "file:///");
    conf.set(HConstants.HBASE_DIR, "file:///");
    conf.setClass("fs.file.impl", Plain.class, FileSystem.class);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    if (request.has("conf")) {
      Request settings = request.object("conf");
      settings.names().forEach(name -> conf.set(name, settings.string(name)));
    }
    // Only on this file system does HBase check the blocks' checksums.
    fs = new HFileSystem(conf, true);
    path = new Path(request.path("path").toUri());
  }

  /** Opens the file as a store does, parsing all of its file info and loading its filters. */
  HStoreFile open(CacheConfig cache) throws IOException {
    StoreFileInfo info = new StoreFileInfo(conf, fs, fs.getFileStatus(path), null, null);
    // Any type but NONE makes the file's own type count.
    HStoreFile file = new HStoreFile(info, BloomType.ROW, cache);
    file.initReader();
    return file;
  }
}
