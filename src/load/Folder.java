package hfileload;

import static hfileload.Failure.quote;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * The export or series to load, locked so that the server leaves it alone.
 *
 * <p>A process loses a POSIX lock when it closes any descriptor of the file, so the locked file is
 * read here, through the descriptor that holds the lock, and never opened again.
 */
final class Folder implements Closeable {
  static final String RIGHTS_HINT = "Run hfile-load as a member of the server's group, "
      + "on files exported with hfile_export.file_mode = '0660', or on a copy of your own.";

  private static final String SERIES_FILE = "_series.json";

  /** Absolute and free of links. */
  final Path path;
  /** Null for a series. */
  final Manifest export;
  private final FileChannel lock;

  private Folder(Path path, Manifest export, FileChannel lock) {
    this.path = path;
    this.export = export;
    this.lock = lock;
  }

  static Folder open(Path given) throws IOException {
    Path path = given.toRealPath();
    Path marker = findMarker(path);
    Object identity = regularFile(marker).fileKey();
    FileChannel lock = FileChannel.open(marker, READ, NOFOLLOW_LINKS);
    try {
      lock.lock(0, Long.MAX_VALUE, true);
      if (!Objects.equals(identity, regularFile(marker).fileKey())) {
        throw new Failure(quote(path) + " has just been replaced", "Run the same command again.");
      }
      Json json = Json.parse(marker, Channels.newInputStream(lock));
      Manifest export = marker.endsWith(SERIES_FILE) ? null : new Manifest(path, json);
      if (export != null && export.number != 0) {
        throw new Failure(quote(path) + " is one run of a series",
            "Give the folder of the series: a run loaded alone can bring deleted rows back.");
      }
      return new Folder(path, export, lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static Path findMarker(Path path) throws Failure {
    if (Files.isDirectory(path) && !Files.isExecutable(path)) {
      throw new Failure("permission denied for " + quote(path), RIGHTS_HINT);
    }
    for (String name : new String[] {SERIES_FILE, Manifest.FILE}) {
      if (Files.exists(path.resolve(name), NOFOLLOW_LINKS)) {
        return path.resolve(name);
      }
    }
    throw new Failure(quote(path) + " is neither an export nor a series",
        "Give the folder that holds " + Manifest.FILE + " or " + SERIES_FILE + ".");
  }

  /** Refuses a device or pipe, and a link anywhere on the path, which could lead outside. */
  static BasicFileAttributes regularFile(Path file) throws IOException {
    BasicFileAttributes status = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (!status.isRegularFile() || !file.toRealPath().equals(file)) {
      throw damaged(file, "it is not a regular file, or lies behind a link");
    }
    return status;
  }

  static InputStream read(Path file) throws IOException {
    regularFile(file);
    return Files.newInputStream(file, NOFOLLOW_LINKS);
  }

  static Failure damaged(Path file, String how) {
    return new Failure(quote(file) + " is damaged: " + how,
        "Copy it again from its source, or repeat the export.");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
