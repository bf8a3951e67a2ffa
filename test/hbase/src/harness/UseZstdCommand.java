package harness;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;

/**
 * Chooses which zstd "framing" the cluster reads and writes. There is one choice for the whole
 * cluster, so the test keeps it until it disconnects, and another test that asks must wait.
 */
final class UseZstdCommand implements Command {
  static final String SETTING = "hbase.io.compress.zstd.codec";
  static final String DEFAULT = BareZstdCodec.class.getName();

  private static final Map<String, String> CODECS =
      Map.of("hadoop", DEFAULT, "hbase", "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec");
  private static final ReentrantLock CHOICE = new ReentrantLock();

  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    if (!CHOICE.isHeldByCurrentThread()) {
      CHOICE.lock();
    }
    use(cluster, CODECS.get(request.string("framing")));
    return null;
  }

  /** Called on a test's thread when the test has gone. */
  static void release(Cluster cluster) {
    if (CHOICE.isHeldByCurrentThread()) {
      try {
        use(cluster, DEFAULT);
      } catch (IOException | ReflectiveOperationException e) {
        e.printStackTrace();
      } finally {
        CHOICE.unlock();
      }
    }
  }

  private static void use(Cluster cluster, String codec)
      throws IOException, ReflectiveOperationException {
    cluster.set(SETTING, codec);
    // By reflection, because HBase 2.4 has neither the setting nor this method.
    Compression.Algorithm.class
        .getMethod("reload", Configuration.class)
        .invoke(Compression.Algorithm.ZSTD, cluster.conf);
  }
}
