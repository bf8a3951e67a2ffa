package hfileload;

import static hfileload.Failure.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hbase.thirdparty.com.google.gson.Gson;
import org.apache.hbase.thirdparty.com.google.gson.JsonElement;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;
import org.apache.hbase.thirdparty.com.google.gson.JsonParseException;

/** An object in one of the folder's JSON files.  A bad value is a Failure that names its key. */
final class Json {
  static final int FORMAT_VERSION = 1;

  final JsonObject object;
  private final Path file;

  private Json(Path file, JsonObject object) {
    this.file = file;
    this.object = object;
  }

  static Json read(Path file) throws IOException {
    try (InputStream in = Folder.read(file)) {
      return parse(file, in);
    }
  }

  /** Leaves the stream open. */
  static Json parse(Path file, InputStream in) throws Failure {
    Json json;
    try {
      json = new Json(file, new Gson().fromJson(new InputStreamReader(in, UTF_8), JsonObject.class));
    } catch (JsonParseException e) {
      throw Folder.damaged(file, "it is not a JSON object");
    }
    if (json.object == null) {
      throw Folder.damaged(file, "it is empty");
    }
    long version = json.number("format_version");
    if (version > FORMAT_VERSION) {
      throw new Failure(quote(file) + " has format version " + version,
          "Use the hfile-load that came with the server's hfile_export.");
    }
    return json;
  }

  /** False for a JSON null too. */
  boolean has(String key) {
    return object.has(key) && !object.get(key).isJsonNull();
  }

  String text(String key) throws Failure {
    return get(key, JsonElement::getAsString);
  }

  String textOrNull(String key) throws Failure {
    return has(key) ? text(key) : null;
  }

  long number(String key) throws Failure {
    return get(key, value -> Long.parseLong(value.getAsString()));
  }

  boolean flag(String key) throws Failure {
    return get(key, JsonElement::getAsBoolean);
  }

  Json child(String key) throws Failure {
    return get(key, this::wrap);
  }

  List<Json> children(String key) throws Failure {
    return list(key, this::wrap);
  }

  List<String> texts(String key) throws Failure {
    return list(key, JsonElement::getAsString);
  }

  Failure invalid(String key) {
    return Folder.damaged(file, quote(key) + " is missing or not valid");
  }

  private Json wrap(JsonElement value) {
    return new Json(file, value.getAsJsonObject());
  }

  private <T> List<T> list(String key, Function<JsonElement, T> convert) throws Failure {
    return get(key, value -> {
      List<T> items = new ArrayList<>();
      value.getAsJsonArray().forEach(item -> items.add(convert.apply(item)));
      return items;
    });
  }

  private <T> T get(String key, Function<JsonElement, T> convert) throws Failure {
    if (!has(key)) {
      throw invalid(key);
    }
    try {
      return convert.apply(object.get(key));
    } catch (IllegalStateException | UnsupportedOperationException | NumberFormatException e) {
      throw invalid(key);
    }
  }
}
