import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * The fastest exporter we could build on StoreFileWriter: binary COPY in, then a thread and a file per key range.
 *
 * The JVM sorts, and must hold every row.
 */
public final class Tuned {
  private static final int REHEARSAL_CELLS = 20_000;
  private static final int REHEARSAL_FILES = 16;
  private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  });

  private interface Part {
    void write(int part, RowWriter writer) throws Exception;
  }

  public static void main(String[] args) throws Exception {
    Job.time(args, Tuned::export);
  }

  private static void export(Job job, Connection connection) throws Exception {
    CopyOut copy = copy(connection, job.select(RowPacker::spell));
    RowSorter rows = new RowSorter(new RowPacker(job));
    List<byte[]> first = new ArrayList<>();
    int rehearsalRows = REHEARSAL_CELLS / job.cells().size();
    for (byte[] message; first.size() < rehearsalRows && (message = copy.readFromCopy()) != null; ) {
      first.add(message);
      rows.add(message);
    }
    Future<List<RowWriter>> writers = THREADS.submit(() -> {
      rehearse(job, first);
      return open(job, Job.parts());
    });
    for (byte[] message; copy.isActive() && (message = copy.readFromCopy()) != null; ) {
      rows.add(message);
    }
    byte[][] splits = rows.splitKeys();
    writeParts(job, writers.get(), (part, writer) -> rows.write(splits, part, writer));
  }

  /** Writes the first rows to scratch files, so that HBase's classes load and compile while the server still sends. */
  private static void rehearse(Job job, List<byte[]> messages) throws Exception {
    RowSorter rows = new RowSorter(new RowPacker(job));
    messages.forEach(rows::add);
    Path file = Path.of(job.dir(), "rehearsal");
    byte[][] splits = rows.splitKeys();
    for (int i = 0; i < REHEARSAL_FILES; i++) {
      RowWriter writer = new RowWriter(job, file);
      rows.write(splits, i % (splits.length + 1), writer);
      writer.finish();
      Files.delete(file);
    }
  }

  private static CopyOut copy(Connection connection, String select) throws SQLException {
    String sql = "COPY (" + select + ") TO STDOUT (FORMAT binary)";
    return connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
  }

  /** A young collection would shuffle the writers' objects into shared cache lines. A full one keeps them apart. */
  private static List<RowWriter> open(Job job, int parts) throws IOException {
    List<RowWriter> writers = new ArrayList<>();
    for (int part = 0; part < parts; part++) {
      writers.add(new RowWriter(job, HFiles.path(job.dir(), part)));
    }
    System.gc();
    return writers;
  }

  /** Runs a thread per part. This one syncs the growing files meanwhile, so that little is left to sync at the end. */
  private static void writeParts(Job job, List<RowWriter> writers, Part body) throws Exception {
    int parts = writers.size();
    List<Future<?>> results = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      int part = i;
      RowWriter writer = writers.get(part);
      results.add(THREADS.submit(() -> {
        body.write(part, writer);
        writer.finish();
        return null;
      }));
    }
    for (Future<?> result : results) {
      while (!finishesSoon(result)) {
        for (int part = 0; part < parts; part++) {
          HFiles.sync(HFiles.path(job.dir(), part));
        }
      }
    }
  }

  private static boolean finishesSoon(Future<?> result) throws Exception {
    try {
      result.get(250, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    }
  }
}
