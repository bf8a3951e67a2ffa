package hfileload;

import static hfileload.Failure.quote;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.compress.Compressor;

/**
 * Checks that HBase, as this machine's hbase command is set up, reads a file's codec.
 *
 * <p>It has the codec compress a sample.  Opening the file instead would be unsafe: a zstd decoder
 * for the other framing takes the frame's magic number for a length, and allocates by it.
 */
final class Codecs {
  private static final byte[] ZSTD_MAGIC = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};

  private final Map<String, byte[]> samples = new HashMap<>();

  void check(DataFile file) throws Failure {
    byte[] sample = sample(file.compression);
    if (file.zstdCodec == null) {
      return;
    }
    String framing = Bytes.startsWith(sample, ZSTD_MAGIC) ? "hadoop" : "hbase";
    if (!framing.equals(file.zstdCodec)) {
      throw new Failure("this cluster cannot read zstd files written for the "
          + quote(file.zstdCodec) + " codec",
          "Export with the option {\"zstd_codec\": " + quote(framing) + "}.");
    }
  }

  private byte[] sample(String codec) throws Failure {
    try {
      if (!samples.containsKey(codec)) {
        samples.put(codec, compressSample(Compression.getCompressionAlgorithmByName(codec)));
      }
      return samples.get(codec);
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new Failure("this cluster cannot read " + codec + " files",
          "Export with the option {\"compression\": \"gz\"}, or install the codec on this machine "
              + "and on every region server.", e);
    }
  }

  private static byte[] compressSample(Compression.Algorithm algorithm) throws IOException {
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    Compressor compressor = algorithm.getCompressor();
    try {
      OutputStream out = algorithm.createCompressionStream(sample, compressor, 0);
      out.write(new byte[64]);
      out.flush(); // finishes the stream
    } finally {
      algorithm.returnCompressor(compressor);
    }
    return sample.toByteArray();
  }
}
