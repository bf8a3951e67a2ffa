package harness;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Streams rows from a binary COPY of (key, family, qualifier, value [, ts [, type, ttl]]) in
 * HBase's order. A cell with no ts gets {@link #ANY_TIME}. The type is the byte that HBase stores,
 * and the ttl is the bytes of that tag, or empty.
 */
final class ExpectedRows implements Closeable {
  static final long ANY_TIME = HConstants.LATEST_TIMESTAMP;

  private static final int HEADER_SIZE = 19;
  private static final int BATCH_CELLS = 20_000;
  private static final int BATCH_BYTES = 8 << 20;

  private final FileChannel file;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 20).flip();
  private final byte[] family;
  private KeyValue next;

  ExpectedRows(Path path) throws IOException {
    this(path, null);
  }

  private ExpectedRows(Path path, byte[] family) throws IOException {
    this.family = family;
    file = FileChannel.open(path).position(HEADER_SIZE);
    next = readCell();
  }

  /** All the cells at once, moved to another family. */
  static List<KeyValue> all(Path path, byte[] family) throws IOException {
    List<KeyValue> cells = new ArrayList<>();
    try (ExpectedRows rows = new ExpectedRows(path, family)) {
      for (; rows.next != null; rows.next = rows.readCell()) {
        cells.add(rows.next);
      }
    }
    return cells;
  }

  /** The next whole rows, as many as are comfortable in memory; none at the end. */
  List<Cell[]> nextBatch() throws IOException {
    List<Cell[]> rows = new ArrayList<>();
    long cells = 0;
    long bytes = 0;
    while (next != null && cells < BATCH_CELLS && bytes < BATCH_BYTES) {
      List<Cell> row = new ArrayList<>();
      do {
        row.add(next);
        bytes += next.getLength();
        next = readCell();
      } while (next != null && CellUtil.matchingRows(next, row.get(0)));
      cells += row.size();
      rows.add(row.toArray(new Cell[0]));
    }
    return rows;
  }

  /** The key that follows the last batch, or null. */
  byte[] nextKey() {
    return next == null ? null : CellUtil.cloneRow(next);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private KeyValue readCell() throws IOException {
    int count = fill(Short.BYTES).getShort();
    if (count < 0) {
      return null;
    }
    byte[][] fields = new byte[count][];
    for (int i = 0; i < count; i++) {
      fields[i] = readField();
    }
    if (Arrays.asList(fields).contains(null)) {
      throw new IOException("an expected cell has a NULL field");
    }
    long ts = count > 4 ? Bytes.toLong(fields[4]) : ANY_TIME;
    KeyValue.Type type = count > 5 ? KeyValue.Type.codeToType(fields[5][0]) : KeyValue.Type.Put;
    List<Tag> tags =
        count > 6 && fields[6].length > 0
            ? List.of(new ArrayBackedTag(TagType.TTL_TAG_TYPE, fields[6]))
            : List.of();
    return new KeyValue(
        fields[0], family == null ? fields[1] : family, fields[2], ts, type, fields[3], tags);
  }

  private byte[] readField() throws IOException {
    int length = fill(Integer.BYTES).getInt();
    if (length < 0) {
      return null;
    }
    byte[] field = new byte[length];
    for (int done = 0; done < length; ) {
      int step = Math.min(length - done, fill(1).remaining());
      buffer.get(field, done, step);
      done += step;
    }
    return field;
  }

  private ByteBuffer fill(int size) throws IOException {
    while (buffer.remaining() < size) {
      if (file.read(buffer.compact()) < 0) {
        throw new EOFException("the expected cells are cut short");
      }
      buffer.flip();
    }
    return buffer;
  }
}
