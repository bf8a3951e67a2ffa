package harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** Returns the cells of a scan, or of a get if there is a "key". HFileTest::HBase has the rest. */
final class ScanCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    List<Cell> cells = new ArrayList<>();
    try (Table table = cluster.connection.getTable(request.table())) {
      Scan scan = scan(request);
      if (request.has("key") && !scan.isRaw()) {
        cells.addAll(List.of(table.get(asGet(request.bytes("key"), scan)).rawCells()));
      } else {
        try (ResultScanner rows = table.getScanner(scan)) {
          for (Result row : rows) {
            cells.addAll(row.listCells());
          }
        }
      }
    }
    return Cells.toJson(cells);
  }

  private static Scan scan(Request request) throws IOException {
    Scan scan = new Scan().setRaw(request.flag("raw")).setReversed(request.flag("reversed"));
    if (request.flag("raw") || request.flag("all_versions")) {
      scan.readAllVersions();
    }
    if (request.has("key")) {
      scan.withStartRow(request.bytes("key")).withStopRow(request.bytes("key"), true);
    }
    if (request.has("start")) {
      scan.withStartRow(request.bytes("start"));
    }
    if (request.has("stop")) {
      scan.withStopRow(request.bytes("stop"));
    }
    scan.setTimeRange(request.number("min_ts", 0), request.number("max_ts", Long.MAX_VALUE));
    for (byte[] column : request.byteStrings("columns")) {
      byte[][] parts = CellUtil.parseColumn(column);
      if (parts.length == 1) {
        scan.addFamily(parts[0]);
      } else {
        scan.addColumn(parts[0], parts[1]);
      }
    }
    return scan;
  }

  private static Get asGet(byte[] key, Scan scan) throws IOException {
    Get get = new Get(key).readVersions(scan.getMaxVersions());
    get.setTimeRange(scan.getTimeRange().getMin(), scan.getTimeRange().getMax());
    get.getFamilyMap().putAll(scan.getFamilyMap());
    return get;
  }
}
