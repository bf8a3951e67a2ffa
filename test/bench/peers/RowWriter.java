import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;

/** Appends packed rows to one HFile through cells that point into them, so a row must not change afterwards. */
final class RowWriter {
  private final StoreFileWriter writer;
  private final byte[][] qualifiers;

  RowWriter(Job job, Path file) throws IOException {
    writer = HFiles.create(job.codec(), file);
    qualifiers = job.qualifiers();
  }

  void append(byte[] row, int at) throws IOException {
    int keyLength = RowPacker.lengthAt(row, at);
    int value = at + 2 + keyLength;
    for (byte[] qualifier : qualifiers) {
      int length = RowPacker.lengthAt(row, value);
      writer.append(new View(row, at + 2, (short) keyLength, qualifier, value + 2, length));
      value += 2 + length;
    }
  }

  void finish() throws IOException {
    HFiles.finish(writer);
  }

  /** The writer keeps several earlier cells, so one object cannot serve for all. A ring of them was no faster. */
  @SuppressWarnings("deprecation") // Cell still requires its deprecated methods
  record View(byte[] row, int key, short keyLength, byte[] qualifier, int value, int valueLength) implements Cell {
    private static final byte PUT = 4;

    public byte[] getRowArray() { return row; }
    public int getRowOffset() { return key; }
    public short getRowLength() { return keyLength; }
    public byte[] getFamilyArray() { return HFiles.FAMILY; }
    public int getFamilyOffset() { return 0; }
    public byte getFamilyLength() { return 1; }
    public byte[] getQualifierArray() { return qualifier; }
    public int getQualifierOffset() { return 0; }
    public int getQualifierLength() { return qualifier.length; }
    public long getTimestamp() { return HFiles.TIMESTAMP; }
    public byte getTypeByte() { return PUT; }
    public Type getType() { return Type.Put; }
    public long getSequenceId() { return 0; }
    public byte[] getValueArray() { return row; }
    public int getValueOffset() { return value; }
    public int getValueLength() { return valueLength; }
    public byte[] getTagsArray() { return HConstants.EMPTY_BYTE_ARRAY; }
    public int getTagsOffset() { return 0; }
    public int getTagsLength() { return 0; }
    public long heapSize() { return getSerializedSize(); }

    public int getSerializedSize() {
      return (int) KeyValue.getKeyValueDataStructureSize(keyLength, 1, qualifier.length, valueLength);
    }
  }
}
