package harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;

/** Cells as the tests see them: key, family, qualifier, value, ts and kind. */
final class Cells {
  private static final Map<Cell.Type, String> KINDS =
      Map.of(
          Cell.Type.Put, "put",
          Cell.Type.Delete, "delete_version",
          Cell.Type.DeleteColumn, "delete_column",
          Cell.Type.DeleteFamily, "delete_family",
          Cell.Type.DeleteFamilyVersion, "delete_family_version");

  private Cells() {}

  static Map<String, Object> toJson(Cell cell) {
    return Map.of(
        "key", Request.text(CellUtil.cloneRow(cell)),
        "family", Request.text(CellUtil.cloneFamily(cell)),
        "qualifier", Request.text(CellUtil.cloneQualifier(cell)),
        "value", Request.text(CellUtil.cloneValue(cell)),
        "ts", cell.getTimestamp(),
        "kind", KINDS.get(cell.getType()));
  }

  static List<Map<String, Object>> toJson(List<Cell> cells) {
    List<Map<String, Object>> json = new ArrayList<>();
    cells.forEach(cell -> json.add(toJson(cell)));
    return json;
  }

  /** By default the qualifier and value are empty, the time is now, and the kind is "put". */
  static KeyValue fromJson(Request cell) {
    String kind = cell.has("kind") ? cell.string("kind") : "put";
    Cell.Type type =
        KINDS.keySet().stream().filter(t -> KINDS.get(t).equals(kind)).findAny().orElseThrow();
    return new KeyValue(
        cell.bytes("key"),
        cell.bytes("family"),
        cell.has("qualifier") ? cell.bytes("qualifier") : null,
        cell.number("ts", HConstants.LATEST_TIMESTAMP),
        KeyValue.Type.codeToType(type.getCode()),
        cell.has("value") ? cell.bytes("value") : null);
  }
}
