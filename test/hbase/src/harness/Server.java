package harness;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hbase.thirdparty.com.google.gson.Gson;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;

/**
 * Starts the cluster and serves the tests' commands on a loopback port, which it writes to the file
 * "port". A request is a line of JSON that names a {@link Command}; the reply is a line with
 * "result" or "error". Each character of a string stands for one byte.
 */
public final class Server {
  private static final Gson JSON = new Gson();

  private Server() {}

  /** Takes the installation's folder, and the ID of the process that it must not outlive. */
  public static void main(String[] arguments) {
    Path home = Path.of(arguments[0]);
    ProcessHandle.of(Long.parseLong(arguments[1]))
        .orElseThrow()
        .onExit()
        .thenRun(() -> Runtime.getRuntime().halt(0));

    try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      Cluster cluster = new Cluster(home);
      Files.writeString(home.resolve("port.new"), Integer.toString(listener.getLocalPort()));
      Files.move(home.resolve("port.new"), home.resolve("port"));
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> serve(cluster, socket)).start();
      }
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve(Cluster cluster, Socket socket) {
    try (socket) {
      BufferedReader in =
          new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
      PrintWriter out =
          new PrintWriter(socket.getOutputStream(), true, StandardCharsets.ISO_8859_1);
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        out.println(answer(cluster, new Request(JSON.fromJson(line, JsonObject.class))));
      }
    } catch (IOException e) {
      e.printStackTrace();
    } finally {
      UseZstdCommand.release(cluster);
    }
  }

  private static String answer(Cluster cluster, Request request) {
    try {
      Object result = command(request.string("command")).run(cluster, request);
      return JSON.toJson(result == null ? Map.of() : Map.of("result", result));
    } catch (Exception | AssertionError | LinkageError e) {
      e.printStackTrace();
      return JSON.toJson(Map.of("error", String.format("%.2000s", e)));
    }
  }

  /** Maps "create_table" to CreateTableCommand. */
  private static Command command(String name) throws ReflectiveOperationException {
    StringBuilder type = new StringBuilder("harness.");
    for (String word : name.split("_")) {
      type.append(Character.toUpperCase(word.charAt(0))).append(word.substring(1));
    }
    return (Command) Class.forName(type + "Command").getDeclaredConstructor().newInstance();
  }
}
