package harness;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Parses each of "values" as a Java "type", and returns what Bytes.toBytes makes of them. */
final class ToBytesCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) {
    List<String> results = new ArrayList<>();
    for (byte[] value : request.byteStrings("values")) {
      results.add(Request.text(toBytes(request.string("type"), Bytes.toString(value))));
    }
    return results;
  }

  private static byte[] toBytes(String type, String value) {
    switch (type) {
      case "boolean":
        return Bytes.toBytes(Boolean.parseBoolean(value));
      case "short":
        return Bytes.toBytes(Short.parseShort(value));
      case "int":
        return Bytes.toBytes(Integer.parseInt(value));
      case "long":
        return Bytes.toBytes(Long.parseLong(value));
      case "float":
        return Bytes.toBytes(Float.parseFloat(value));
      case "double":
        return Bytes.toBytes(Double.parseDouble(value));
      case "BigDecimal":
        return Bytes.toBytes(new BigDecimal(value));
      case "LocalDate":
        return Bytes.toBytes(
            LocalDate.parse(value).atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli());
      case "Instant":
        return Bytes.toBytes(Instant.parse(value).toEpochMilli());
      case "String":
        return Bytes.toBytes(value);
      default:
        throw new IllegalArgumentException("unknown type " + type);
    }
  }
}
