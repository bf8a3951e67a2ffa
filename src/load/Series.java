package hfileload;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The runs that a series' folder held when the loader began.  They are followed back from the
 * newest, each to its predecessor, so a manifest is read only if the load can depend on it.
 */
final class Series {
  private final NavigableMap<Long, Path> folders = new TreeMap<>();
  private final Map<Long, Manifest> manifests = new TreeMap<>();

  Series(Path path) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (name.matches("[0-9]{6,18}")) {
          folders.put(Long.valueOf(name), entry);
        }
      }
    }
  }

  /** Null if there is no run. */
  Manifest newest() throws IOException {
    return folders.isEmpty() ? null : run(folders.lastKey());
  }

  /** The runs after the one with this id, which may be pruned; null if one of them is missing. */
  List<Manifest> after(String id) throws IOException {
    return id.equals(newest().id) ? Collections.emptyList() : from(run -> id.equals(run.predecessor));
  }

  /** The newest run that passes the test and all after it, in order; null if a gap comes first. */
  List<Manifest> from(Predicate<Manifest> isFirst) throws IOException {
    LinkedList<Manifest> runs = new LinkedList<>();
    for (Manifest run = newest(); run != null; run = before(run)) {
      runs.addFirst(run);
      if (isFirst.test(run)) {
        return runs;
      }
    }
    return null;
  }

  private Manifest before(Manifest run) throws IOException {
    Manifest previous = folders.containsKey(run.number - 1) ? run(run.number - 1) : null;
    return previous != null && previous.id.equals(run.predecessor) ? previous : null;
  }

  private Manifest run(long number) throws IOException {
    if (!manifests.containsKey(number)) {
      Path folder = folders.get(number);
      Json json = Json.read(folder.resolve(Manifest.FILE));
      Manifest run = new Manifest(folder, json);
      if (run.number != number) {
        throw json.invalid("number");
      }
      manifests.put(number, run);
    }
    return manifests.get(number);
  }
}
