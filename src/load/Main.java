package hfileload;

import static hfileload.Failure.quote;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.slf4j.LoggerFactory;

/** Turns a command line into work, and its outcome into messages and an exit status. */
public final class Main {
  private Main() {}

  public static void main(String[] words) {
    int status = 1;
    try {
      status = run(words, System.out, System.err);
    } catch (Error e) {
      e.printStackTrace();
    }
    System.exit(status); // HBase's client can leave threads that would keep the JVM alive
  }

  /** Returns the exit status. */
  public static int run(String[] words, PrintStream out, PrintStream err) {
    Arguments arguments;
    try {
      arguments = new Arguments(words);
    } catch (IllegalArgumentException e) {
      report(new Failure(e.getMessage(), "Try \"hfile-load --help\"."), err);
      return 2;
    }
    try {
      execute(arguments, out);
      return 0;
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(Main.class).debug("failed", e);
      report(explain(e), err);
      return 1;
    }
  }

  private static void execute(Arguments arguments, PrintStream out) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    arguments.settings.forEach(conf::set);
    if (arguments.splits) {
      try (Target target = Target.connect(conf, arguments.table)) {
        target.splitKeys().forEach(out::println);
      }
      if (out.checkError()) {
        throw new Failure("could not write the split keys", null);
      }
    } else {
      try (Folder folder = Folder.open(arguments.folder);
          Target target = Target.connect(conf, arguments.table)) {
        new Job(arguments, folder, target, out).run();
      }
    }
  }

  private static Failure explain(Exception e) {
    if (e instanceof Failure) {
      return (Failure) e;
    }
    if (e instanceof NoSuchFileException) {
      return new Failure(quote(((NoSuchFileException) e).getFile()) + " does not exist", null);
    }
    if (e instanceof AccessDeniedException) {
      return new Failure("permission denied for " + quote(((AccessDeniedException) e).getFile()),
          Folder.RIGHTS_HINT);
    }
    return new Failure("could not finish",
        "Run the same command again; HBASE_ROOT_LOGGER=DEBUG,console shows more.", e);
  }

  private static void report(Failure failure, PrintStream err) {
    err.println("hfile-load: error: " + failure.getMessage());
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      // A remote exception carries the server's stack trace in its message.
      err.println("hfile-load: detail: " + cause.toString().split("\n\\s+at ", 2)[0]);
    }
    if (failure.hint != null) {
      err.println("hfile-load: hint: " + failure.hint);
    }
  }
}
