package harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Runs the Java program of hfile-load, from "sources", with "arguments", inside this JVM. That saves
 * the seconds that a new JVM takes. Returns "status", "out" and "err".
 */
final class HfileLoadCommand implements Command {
  private static Method entry;

  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    String[] words =
        request.byteStrings("arguments").stream().map(Bytes::toString).toArray(String[]::new);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Object status = entry(request.path("sources")).invoke(null, words, printer(out), printer(err));
    return Map.of(
        "status", status,
        "out", Request.text(out.toByteArray()),
        "err", Request.text(err.toByteArray()));
  }

  private static PrintStream printer(ByteArrayOutputStream out) {
    return new PrintStream(out, true, StandardCharsets.UTF_8);
  }

  /** The classes stay off the launcher's class path, where they would hide the wrapper's own. */
  private static synchronized Method entry(Path sources)
      throws IOException, ReflectiveOperationException {
    if (entry == null) {
      Path classes = Files.createTempDirectory("hfile-load");
      List<String> words = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
      try (DirectoryStream<Path> files = Files.newDirectoryStream(sources, "*.java")) {
        files.forEach(file -> words.add(file.toString()));
      }
      if (ToolProvider.getSystemJavaCompiler().run(null, null, null, words.toArray(new String[0]))
          != 0) {
        throw new IOException("could not compile " + sources);
      }
      entry =
          new URLClassLoader(new URL[] {classes.toUri().toURL()})
              .loadClass("hfileload.Main")
              .getMethod("run", String[].class, PrintStream.class, PrintStream.class);
    }
    return entry;
  }
}
