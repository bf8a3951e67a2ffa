import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.ChecksumType;

/** The file settings that all peers share, and the steps that open and finish a file. */
final class HFiles {
  static final byte[] FAMILY = {'d'};
  static final long TIMESTAMP = 1_700_000_000_000L;
  static final int BLOCK_SIZE = 64 * 1024;

  private HFiles() {}

  static Configuration configuration() {
    Configuration conf = new Configuration(false);
    conf.setInt("io.file.buffer.size", 256 * 1024);
    // Hadoop's own zstd codec needs libhadoop; this one needs only zstd-jni.
    conf.set("hbase.io.compress.zstd.codec", "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec");
    conf.setInt("hbase.io.compress.zstd.level", 1);
    return conf;
  }

  /** Writes no .crc files, and does not start a chmod process for each file. */
  static FileSystem fileSystem(Configuration conf) throws IOException {
    FileSystem fs = new RawLocalFileSystem() {
      @Override
      public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
    };
    fs.initialize(URI.create("file:///"), conf);
    return fs;
  }

  static Path path(String dir, int part) {
    return Path.of(dir, "d", String.format("%032x", part));
  }

  static StoreFileWriter create(String codec, Path file) throws IOException {
    Configuration conf = configuration();
    if (codec.equals("gz1")) {
      conf.set("zlib.compress.level", "BEST_SPEED");
    }
    Compression.Algorithm algorithm = Compression.getCompressionAlgorithmByName(codec.replace("gz1", "gz"));
    if (algorithm == Compression.Algorithm.ZSTD) {
      algorithm.reload(conf);
    }
    return new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, fileSystem(conf))
        .withFilePath(new org.apache.hadoop.fs.Path(file.toUri()))
        .withBloomType(BloomType.ROW)
        .withFileContext(new HFileContextBuilder()
            .withBlockSize(BLOCK_SIZE)
            .withDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
            .withCompression(algorithm)
            .withChecksumType(ChecksumType.CRC32C)
            .withColumnFamily(FAMILY)
            .withIncludesMvcc(false)
            .withIncludesTags(false)
            .build())
        .build();
  }

  /** Adds what a bulk load expects, closes the file, and syncs it and its folder. */
  static void finish(StoreFileWriter writer) throws IOException {
    writer.appendFileInfo(HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(TIMESTAMP));
    writer.appendFileInfo(HStoreFile.MAJOR_COMPACTION_KEY, Bytes.toBytes(true));
    writer.appendTrackedTimestampsToMetadata();
    writer.close();
    Path file = Path.of(writer.getPath().toUri());
    sync(file);
    sync(file.getParent());
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
