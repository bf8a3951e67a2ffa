package harness;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads one file in each of the ways that a store does, and compares it with the expected cells.
 * Unlike a table, a file shows its delete markers and tags, and needs no region to be opened.
 */
final class StoreFileComparison {
  /** No expected row or qualifier ends in this byte. */
  private static final byte[] ABSENT = {1};

  private final StoreFileReader reader;
  private final StoreFileScanner scanner;
  private final Method passesBloomFilter;
  private final List<KeyValue> cells;
  private final NavigableMap<byte[], List<KeyValue>> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final byte[] family;

  /** The number of gets that the bloom filter answered alone. */
  int rejected;

  StoreFileComparison(HStoreFile file, List<KeyValue> cells) throws NoSuchMethodException {
    this.cells = cells;
    reader = file.getReader();
    scanner = file.getPreadScanner(true, Long.MAX_VALUE, 0, false);
    family = CellUtil.cloneFamily(cells.get(0));
    for (KeyValue cell : cells) {
      rows.computeIfAbsent(CellUtil.cloneRow(cell), key -> new ArrayList<>()).add(cell);
    }
    // Its public caller needs a whole store.
    passesBloomFilter =
        StoreFileReader.class.getDeclaredMethod("passesBloomFilter", Scan.class, SortedSet.class);
    passesBloomFilter.setAccessible(true);
  }

  /** Throws AssertionError at the first difference. */
  void run() throws IOException, ReflectiveOperationException {
    try (scanner) {
      checkScan();
      for (byte[] row : rows.keySet()) {
        checkGets(row);
        checkFamilyMarkers(row);
      }
      checkReverseScan();
      checkMidKey();
    }
  }

  private void checkScan() throws IOException {
    scanner.seek(KeyValue.LOWESTKEY);
    compare("scan", cells, readWhile(cell -> true));
    require(reader.getEntries() == cells.size(), "the trailer's count of cells is wrong");
    for (int i = 1; i < cells.size(); i++) {
      require(
          CellComparator.getInstance().compare(cells.get(i - 1), cells.get(i)) < 0,
          "the cells are not in HBase's order");
    }
  }

  private void checkGets(byte[] row) throws IOException, ReflectiveOperationException {
    checkGet(row);
    SortedSet<byte[]> qualifiers = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    rows.get(row).forEach(cell -> qualifiers.add(CellUtil.cloneQualifier(cell)));
    for (byte[] qualifier : qualifiers) {
      checkGet(row, qualifier);
    }
    checkGet(row, qualifiers.first(), qualifiers.last());
    checkGet(row, ABSENT, qualifiers.last());

    checkGet(Bytes.add(row, ABSENT));
    checkGet(Bytes.add(Bytes.head(row, row.length - 1), ABSENT), qualifiers.first());
  }

  private void checkGet(byte[] row, byte[]... qualifiers)
      throws IOException, ReflectiveOperationException {
    SortedSet<byte[]> named = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    named.addAll(Arrays.asList(qualifiers));
    List<KeyValue> expected =
        rows.getOrDefault(row, List.of()).stream()
            .filter(cell -> named.isEmpty() || named.contains(CellUtil.cloneQualifier(cell)))
            .collect(Collectors.toList());
    compare("get of " + named.size() + " columns", expected, get(row, named));
  }

  /** The steps of StoreScanner: ask the key range and the filter, then seek each column lazily. */
  private List<KeyValue> get(byte[] row, SortedSet<byte[]> qualifiers)
      throws IOException, ReflectiveOperationException {
    Scan scan = new Scan(new Get(row));
    if (!reader.passesKeyRangeFilter(scan)) {
      return List.of();
    }
    if (reader.getBloomFilterType() != BloomType.NONE
        && !(Boolean) passesBloomFilter.invoke(reader, scan, qualifiers)) {
      rejected++;
      return List.of();
    }
    if (qualifiers.isEmpty()) {
      scanner.seek(KeyValueUtil.createFirstOnRow(row));
      return readWhile(cell -> CellUtil.matchingRows(cell, row));
    }
    List<KeyValue> found = new ArrayList<>();
    for (byte[] qualifier : qualifiers) {
      Cell column = KeyValueUtil.createFirstOnRow(row, family, qualifier);
      if (scanner.requestSeek(column, false, true)) {
        scanner.enforceSeek();
      }
      found.addAll(readWhile(cell -> CellUtil.matchingRowColumn(cell, column) && isStored(cell)));
    }
    return found;
  }

  /** Where a ROWCOL filter lacks a column, the scanner gives a stand-in for the column's end. */
  private static boolean isStored(Cell cell) {
    return cell.getTimestamp() != Long.MIN_VALUE;
  }

  /** A get of named columns looks for a row's family markers only if this filter has the row. */
  private void checkFamilyMarkers(byte[] row) {
    boolean marked =
        rows.get(row).stream()
            .anyMatch(
                cell ->
                    PrivateCellUtil.isDeleteFamily(cell)
                        || PrivateCellUtil.isDeleteFamilyVersion(cell));
    require(
        !marked || reader.passesDeleteFamilyBloomFilter(row, 0, row.length),
        "the delete-family filter lacks a row");
  }

  private void checkReverseScan() throws IOException {
    scanner.seekToLastRow();
    for (List<KeyValue> row : rows.descendingMap().values()) {
      Cell first = row.get(0);
      compare("reverse scan", row, readWhile(cell -> CellUtil.matchingRows(cell, first)));
      scanner.seekToPreviousRow(first);
    }
    compare("reverse scan", List.of(), readWhile(cell -> true));
  }

  /** The mid key, at which a region splits, is the index key of the middle block. */
  private void checkMidKey() throws IOException {
    HFile.Reader file = reader.getHFileReader();
    List<Cell> keys = indexKeys();
    int middle = (file.getTrailer().getNumDataIndexLevels() > 1 ? keys.size() - 1 : keys.size()) / 2;
    require(sameKey(keys.get(middle), file.midKey().orElseThrow()), "the mid key is wrong");
  }

  /** Seeks every cell, and notes the key that the index gives for the block after it. */
  @SuppressWarnings("deprecation") // The other ways to this scanner differ between versions.
  private List<Cell> indexKeys() throws IOException {
    List<Cell> keys = new ArrayList<>(List.of(cells.get(0)));
    try (HFileScanner seeker = reader.getScanner(true, true)) {
      for (KeyValue cell : cells) {
        require(seeker.seekTo(cell) == 0, "a seek misses a cell");
        Cell next = seeker.getNextIndexedKey();
        if (next != StoreFileScanner.NO_NEXT_INDEXED_KEY
            && !sameKey(next, keys.get(keys.size() - 1))) {
          keys.add(KeyValueUtil.toNewKeyCell(next));
        }
      }
    }
    return keys;
  }

  private List<KeyValue> readWhile(Predicate<Cell> wanted) throws IOException {
    List<KeyValue> found = new ArrayList<>();
    while (scanner.peek() != null && wanted.test(scanner.peek())) {
      found.add(KeyValueUtil.copyToNewKeyValue(scanner.next()));
    }
    return found;
  }

  /** A KeyValue's bytes hold its key, value and tags. */
  private static void compare(String way, List<KeyValue> expected, List<KeyValue> found) {
    for (int i = 0; i < Math.max(expected.size(), found.size()); i++) {
      if (i >= expected.size()
          || i >= found.size()
          || !Arrays.equals(expected.get(i).getBuffer(), found.get(i).getBuffer())) {
        throw new AssertionError(
            way + " expected " + describe(expected, i) + " but found " + describe(found, i));
      }
    }
  }

  private static String describe(List<KeyValue> cells, int index) {
    if (index >= cells.size()) {
      return "nothing";
    }
    String text = cells.get(index).toString();
    return text.substring(Math.max(0, text.length() - 200));
  }

  private static boolean sameKey(Cell left, Cell right) {
    return PrivateCellUtil.compareKeyIgnoresMvcc(CellComparator.getInstance(), left, right) == 0;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new AssertionError(problem);
    }
  }
}
