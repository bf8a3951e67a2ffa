package harness;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.gson.JsonElement;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;

/** A command's named arguments. Reading one that is absent is an error, unless it has a default. */
final class Request {
  private final JsonObject arguments;

  Request(JsonObject arguments) {
    this.arguments = arguments;
  }

  /** Bytes as a string of one character each, which Perl receives as the same bytes. */
  static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  /** The reverse of {@link #text}. */
  static byte[] raw(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  boolean has(String name) {
    return arguments.has(name) && !arguments.get(name).isJsonNull();
  }

  Set<String> names() {
    return arguments.keySet();
  }

  String string(String name) {
    return get(name).getAsString();
  }

  byte[] bytes(String name) {
    return raw(string(name));
  }

  long number(String name, long absent) {
    return has(name) ? get(name).getAsLong() : absent;
  }

  boolean flag(String name) {
    return number(name, 0) != 0;
  }

  Path path(String name) {
    return Path.of(Bytes.toString(bytes(name)));
  }

  TableName table() {
    return TableName.valueOf(string("table"));
  }

  Request object(String name) {
    return new Request(get(name).getAsJsonObject());
  }

  /** The lists are empty when absent. */
  List<Request> objects(String name) {
    return list(name, item -> new Request(item.getAsJsonObject()));
  }

  List<String> strings(String name) {
    return list(name, JsonElement::getAsString);
  }

  List<byte[]> byteStrings(String name) {
    return list(name, item -> raw(item.getAsString()));
  }

  private <T> List<T> list(String name, Function<JsonElement, T> convert) {
    List<T> items = new ArrayList<>();
    if (has(name)) {
      get(name).getAsJsonArray().forEach(item -> items.add(convert.apply(item)));
    }
    return items;
  }

  private JsonElement get(String name) {
    if (!has(name)) {
      throw new IllegalArgumentException("missing argument " + name);
    }
    return arguments.get(name);
  }
}
