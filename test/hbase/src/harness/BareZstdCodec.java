package harness;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;

/**
 * Stands in for Hadoop's ZStandardCodec, which needs a native library that is not packaged. Like
 * that codec, it reads and writes bare zstd frames.
 */
public final class BareZstdCodec extends Configured implements CompressionCodec {
  @Override
  public CompressionInputStream createInputStream(InputStream source) throws IOException {
    return new CompressionInputStream(new ZstdInputStreamNoFinalizer(source)) {
      @Override
      public int read() throws IOException {
        return in.read();
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return in.read(buffer, offset, length);
      }

      @Override
      public void resetState() {}
    };
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream sink) {
    return new CompressionOutputStream(sink) {
      private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

      @Override
      public void write(int b) {
        pending.write(b);
      }

      @Override
      public void write(byte[] buffer, int offset, int length) {
        pending.write(buffer, offset, length);
      }

      @Override
      public void finish() throws IOException {
        out.write(Zstd.compress(pending.toByteArray()));
        pending.reset();
      }

      @Override
      public void resetState() {
        pending.reset();
      }
    };
  }

  @Override
  public CompressionInputStream createInputStream(InputStream source, Decompressor unused)
      throws IOException {
    return createInputStream(source);
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream sink, Compressor unused) {
    return createOutputStream(sink);
  }

  @Override
  public Class<? extends Compressor> getCompressorType() {
    return null;
  }

  @Override
  public Compressor createCompressor() {
    return null;
  }

  @Override
  public Class<? extends Decompressor> getDecompressorType() {
    return BuiltInZlibInflater.class;
  }

  /** The streams ignore it, but Hadoop's pool insists on an object. */
  @Override
  public Decompressor createDecompressor() {
    return new BuiltInZlibInflater();
  }

  @Override
  public String getDefaultExtension() {
    return ".zst";
  }
}
