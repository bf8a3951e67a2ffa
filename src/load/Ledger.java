package hfileload;

import static hfileload.Failure.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.hbase.thirdparty.com.google.gson.GsonBuilder;
import org.apache.hbase.thirdparty.com.google.gson.JsonArray;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table's entry in _loaded.  docs/storage.md gives the layout.
 *
 * <p>The ledger is replaced by a rename, so locks are taken on a file beside it.  Its first byte
 * guards each rewrite; a byte chosen by the table's name is held for a whole load.  Loaders of one
 * table thus take turns, while those of different tables work side by side.
 */
final class Ledger implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

  /** Where a table stands. */
  static final class Entry {
    static final Entry NONE = new Entry(null, 0, false, null);

    /** Null until an export or run has been loaded whole. */
    final String loadedId;
    final long loadedRun;
    /** Whether the table held rows after that load. */
    final boolean hasRows;
    /** The export or run that the table may hold a part of, or null. */
    final String begunId;

    private Entry(String loadedId, long loadedRun, boolean hasRows, String begunId) {
      this.loadedId = loadedId;
      this.loadedRun = loadedRun;
      this.hasRows = hasRows;
      this.begunId = begunId;
    }

    static Entry loaded(Manifest run, boolean hasRows) {
      return new Entry(run.id, run.number, hasRows, null);
    }

    Entry begin(Manifest run) {
      return new Entry(loadedId, loadedRun, hasRows, run.id);
    }
  }

  private final Path folder;
  private final Path file;
  private final String cluster;
  private final String table;
  private FileChannel locks;

  Ledger(Path folder, String cluster, String table) throws Failure {
    this.folder = folder;
    this.file = folder.resolve("_loaded");
    this.cluster = cluster;
    this.table = table;
    if (!Files.isWritable(folder)) {
      throw new Failure("cannot write " + quote(file), Folder.RIGHTS_HINT);
    }
  }

  /** Takes the table until close().  Calls onWait first if another loader has it. */
  void lockTable(Runnable onWait) throws IOException {
    Path lockFile = folder.resolve(".load.lock");
    try {
      locks = create(lockFile);
    } catch (FileAlreadyExistsException e) {
      Folder.regularFile(lockFile);
      locks = FileChannel.open(lockFile, WRITE, NOFOLLOW_LINKS);
    }
    long position = 1L + ((cluster + " " + table).hashCode() >>> 2);
    if (locks.tryLock(position, 1, false) == null) {
      onWait.run();
      locks.lock(position, 1, false);
    }
  }

  Entry read() throws IOException {
    try {
      Json entry = Files.exists(file, NOFOLLOW_LINKS) ? find(Json.read(file)) : null;
      return entry == null ? Entry.NONE
          : new Entry(entry.textOrNull("loaded_id"), entry.number("loaded_run"),
              entry.flag("has_rows"), entry.textOrNull("begun_id"));
    } catch (Failure e) {
      throw new Failure(e.getMessage(),
          "Restore an older copy of it, or remove it so that every table counts as new.");
    }
  }

  /** Durable on return.  Needs lockTable().  Other tables, and unknown keys, stay as they are. */
  void write(Entry entry) throws IOException {
    FileLock rewrite = locks.lock(0, 1, false);
    try {
      Json old = Files.exists(file, NOFOLLOW_LINKS) ? Json.read(file) : null;
      JsonObject ledger = old == null ? emptyLedger() : old.object;
      Json found = old == null ? null : find(old);
      JsonObject fields = found == null ? addTable(ledger) : found.object;
      fields.addProperty("loaded_id", entry.loadedId);
      fields.addProperty("loaded_run", entry.loadedRun);
      fields.addProperty("has_rows", entry.hasRows);
      fields.addProperty("begun_id", entry.begunId);
      replace(new GsonBuilder().serializeNulls().setPrettyPrinting().create().toJson(ledger) + "\n");
    } catch (FileSystemException e) {
      throw new Failure("could not write " + quote(file), "Check that the disk has room, and that this "
          + "user loaded the folder before: no member of the group may replace another's file.", e);
    } finally {
      rewrite.release();
    }
  }

  private Json find(Json ledger) throws Failure {
    for (Json entry : ledger.children("tables")) {
      if (entry.text("cluster").equals(cluster) && entry.text("table").equals(table)) {
        return entry;
      }
    }
    return null;
  }

  private static JsonObject emptyLedger() {
    JsonObject ledger = new JsonObject();
    ledger.addProperty("format_version", Json.FORMAT_VERSION);
    ledger.add("tables", new JsonArray());
    return ledger;
  }

  private JsonObject addTable(JsonObject ledger) {
    JsonObject fields = new JsonObject();
    fields.addProperty("cluster", cluster);
    fields.addProperty("table", table);
    ledger.getAsJsonArray("tables").add(fields);
    return fields;
  }

  private void replace(String text) throws IOException {
    Path next = folder.resolve(".load.tmp");
    Files.deleteIfExists(next);
    try (FileChannel channel = create(next)) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      channel.force(true);
    }
    LOG.debug("wrote {}", next);
    Files.move(next, file, ATOMIC_MOVE);
    try (FileChannel directory = FileChannel.open(folder, READ)) {
      directory.force(true);
    }
  }

  /** Creates a file that is open to whoever the folder is open to: the server and other loaders. */
  private FileChannel create(Path path) throws IOException {
    PosixFileAttributes model = Files.readAttributes(folder, PosixFileAttributes.class);
    Set<PosixFilePermission> mode =
        PosixFilePermissions.fromString(PosixFilePermissions.toString(model.permissions()).replace('x', '-'));
    Files.createFile(path, PosixFilePermissions.asFileAttribute(mode));
    PosixFileAttributeView view =
        Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    view.setPermissions(mode); // whatever the umask
    try {
      view.setGroup(model.group());
      view.setOwner(model.owner());
    } catch (FileSystemException e) {
      LOG.debug("{} stays ours: only root can give a file away", path);
    }
    return FileChannel.open(path, WRITE, NOFOLLOW_LINKS);
  }

  @Override
  public void close() throws IOException {
    if (locks != null) {
      locks.close();
    }
  }
}
