package harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;

/** Writes "cells", puts and delete markers alike, and deletes whole "rows", as a client would. */
final class WriteCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException, InterruptedException {
    List<Row> changes = new ArrayList<>();
    for (Request json : request.objects("cells")) {
      Cell cell = Cells.fromJson(json);
      byte[] key = CellUtil.cloneRow(cell);
      changes.add(CellUtil.isPut(cell) ? new Put(key).add(cell) : new Delete(key).add(cell));
    }
    request.byteStrings("rows").forEach(key -> changes.add(new Delete(key)));
    try (Table table = cluster.connection.getTable(request.table())) {
      table.batch(changes, new Object[changes.size()]);
    }
    return null;
  }
}
