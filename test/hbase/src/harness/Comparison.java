package harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads a table once in each way and compares it with the expected cells. The ways fail apart: a
 * wrong bloom filter shows only in gets, and a wrong index key first in a reverse scan.
 */
final class Comparison {
  private static final Cell[] NOTHING = {};

  private final Table table;
  private final long sample;

  long rows;
  long cells;

  /** A key from about the middle of the table. */
  byte[] middleKey = Bytes.toBytes("m");

  /** Gets cover one row in "sample", and reverse scans one batch in "sample" and the last. */
  Comparison(Table table, long sample) {
    this.table = table;
    this.sample = sample;
  }

  /** Throws AssertionError at the first difference. */
  void run(Path expectedFile) throws IOException {
    List<byte[]> middles = new ArrayList<>();
    byte[] previousKey = HConstants.EMPTY_START_ROW;
    try (ExpectedRows expected = new ExpectedRows(expectedFile);
        ResultScanner scan = table.getScanner(new Scan().readAllVersions().setCacheBlocks(false))) {
      for (List<Cell[]> batch; !(batch = expected.nextBatch()).isEmpty(); ) {
        for (Cell[] row : batch) {
          compare("scan", row, scan.next());
          cells += row.length;
        }
        compareGets(batch, expected.nextKey());
        if (middles.size() % sample == 0 || expected.nextKey() == null) {
          compareReverseScan(batch, previousKey, expected.nextKey());
        }
        rows += batch.size();
        middles.add(key(batch.get(batch.size() / 2)));
        previousKey = key(batch.get(batch.size() - 1));
      }
      compare("scan", NOTHING, scan.next());
    }
    if (rows > 0) {
      middleKey = middles.get((middles.size() - 1) / 2);
    }
  }

  private void compareGets(List<Cell[]> batch, byte[] keyAfterBatch) throws IOException {
    List<Get> gets = new ArrayList<>();
    List<Cell[]> answers = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      if ((rows + i) % sample != 0) {
        continue;
      }
      Cell[] row = batch.get(i);
      gets.add(new Get(key(row)).readAllVersions());
      answers.add(row);

      // Only a get that names its column consults a ROWCOL bloom filter.
      Cell named = row[(int) ((rows + i) / sample % row.length)];
      gets.add(
          new Get(key(row))
              .addColumn(CellUtil.cloneFamily(named), CellUtil.cloneQualifier(named))
              .readAllVersions());
      answers.add(
          Arrays.stream(row).filter(c -> CellUtil.matchingColumn(c, named)).toArray(Cell[]::new));

      byte[] between = Bytes.add(key(row), new byte[1]);
      byte[] nextKey = i + 1 < batch.size() ? key(batch.get(i + 1)) : keyAfterBatch;
      if (between.length <= HConstants.MAX_ROW_LENGTH && !Arrays.equals(between, nextKey)) {
        gets.add(new Get(between));
        answers.add(NOTHING);
      }
    }
    Result[] results = table.get(gets);
    for (int i = 0; i < results.length; i++) {
      compare("get", answers.get(i), results[i]);
    }
  }

  /** Scans all that lies between the batch's neighbors, so that together batches miss nothing. */
  private void compareReverseScan(List<Cell[]> batch, byte[] keyBefore, byte[] keyAfter)
      throws IOException {
    Scan reverse = new Scan().readAllVersions().setReversed(true).withStopRow(keyBefore);
    if (keyAfter != null) {
      reverse.withStartRow(keyAfter, false);
    }
    try (ResultScanner scan = table.getScanner(reverse)) {
      for (int i = batch.size() - 1; i >= 0; i--) {
        compare("reverse scan", batch.get(i), scan.next());
      }
      compare("reverse scan", NOTHING, scan.next());
    }
  }

  private static void compare(String way, Cell[] expected, Result result) {
    Cell[] found = result == null || result.isEmpty() ? NOTHING : result.rawCells();
    for (int i = 0; i < Math.max(expected.length, found.length); i++) {
      if (i >= expected.length || i >= found.length || !matches(expected[i], found[i])) {
        throw new AssertionError(
            way + " expected " + describe(expected, i) + " but found " + describe(found, i));
      }
    }
  }

  private static boolean matches(Cell expected, Cell found) {
    long ts = expected.getTimestamp();
    return CellUtil.matchingRows(expected, found)
        && CellUtil.matchingColumn(expected, found)
        && CellUtil.matchingValue(expected, found)
        && (ts == ExpectedRows.ANY_TIME || ts == found.getTimestamp());
  }

  private static String describe(Cell[] row, int index) {
    if (index >= row.length) {
      return "nothing";
    }
    Cell cell = row[index];
    return String.format(
        "%.200s/%s:%.200s%s=%.200s",
        Bytes.toStringBinary(CellUtil.cloneRow(cell)),
        Bytes.toStringBinary(CellUtil.cloneFamily(cell)),
        Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
        cell.getTimestamp() == ExpectedRows.ANY_TIME ? "" : "@" + cell.getTimestamp(),
        Bytes.toStringBinary(CellUtil.cloneValue(cell)));
  }

  private static byte[] key(Cell[] row) {
    return CellUtil.cloneRow(row[0]);
  }
}
