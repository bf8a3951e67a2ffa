package hfileload;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.Checksum;
import org.apache.hadoop.util.DataChecksum;

/** One HFile as its manifest describes it.  The loader only ever reads it. */
final class DataFile {
  private static final Pattern PATH = Pattern.compile("[^./\\x00][^/\\x00]*/[0-9a-f]{32}");
  private static final int BUFFER_SIZE = 1 << 20;

  final Path path;
  final String family;
  final long bytes;
  final String compression;
  /** Null unless the compression is zstd. */
  final String zstdCodec;
  private final String crc32c;

  DataFile(Path folder, Json entry) throws Failure {
    family = entry.text("family");
    String relative = entry.text("path");
    if (!PATH.matcher(relative).matches() || !relative.startsWith(family + "/")) {
      throw entry.invalid("path");
    }
    path = folder.resolve(relative);
    bytes = entry.number("bytes");
    crc32c = entry.text("crc32c");
    compression = entry.text("compression");
    zstdCodec = compression.equals("zstd") ? entry.text("zstd_codec") : null;
  }

  /** The check that needs no reading. */
  void checkSize() throws IOException {
    checkSize(Folder.regularFile(path).size());
  }

  /** Checks the very bytes that it copies; after a Failure, the copy must not be used. */
  void copyTo(OutputStream out) throws IOException {
    // Java 8 has no CRC32C of its own; Hadoop picks the fastest at hand.
    Checksum checksum = DataChecksum.newDataChecksum(DataChecksum.Type.CRC32C, BUFFER_SIZE);
    byte[] buffer = new byte[BUFFER_SIZE];
    long copied = 0;
    try (InputStream in = Folder.read(path)) {
      for (int count; (count = in.read(buffer)) >= 0; copied += count) {
        checksum.update(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    }
    checkSize(copied);
    String found = String.format(Locale.ROOT, "%08x", checksum.getValue());
    if (!found.equals(crc32c)) {
      throw Folder.damaged(path, "its checksum is " + found + ", but the manifest says " + crc32c);
    }
  }

  private void checkSize(long found) throws Failure {
    if (found != bytes) {
      throw Folder.damaged(path, "it has " + found + " bytes, but the manifest says " + bytes);
    }
  }
}
