package hfileload;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What the loader needs to know of one export, or of one run of a series. */
final class Manifest {
  static final String FILE = "_manifest.json";

  final String id;
  /** The id of the run before, or null. */
  final String predecessor;
  /** From 1 in a series, otherwise 0. */
  final long number;
  final boolean full;
  /** Whether this is a run whose query returned nothing, so that it leaves the table empty. */
  final boolean emptiesTable;
  final boolean putsRows;
  final List<DataFile> files = new ArrayList<>();
  /** Those with files, and in a series all that it has named so far. */
  final Set<String> families = new TreeSet<>();

  Manifest(Path folder, Json json) throws Failure {
    id = json.text("id");
    predecessor = json.textOrNull("predecessor");
    Json run = json.has("run") ? json.child("run") : null;
    number = run == null ? 0 : run.number("number");
    full = run != null && run.flag("full");
    emptiesTable = run != null && run.number("rows") == 0;
    if (run != null) {
      families.addAll(run.texts("families"));
    }
    for (Json entry : json.children("files")) {
      DataFile file = new DataFile(folder, entry);
      files.add(file);
      families.add(file.family);
    }
    Json totals = json.child("totals");
    putsRows = totals.number("rows_put") > 0;
    if (totals.number("files") != files.size()) {
      throw json.invalid("files");
    }
  }

  /** For messages. */
  String name() {
    return number == 0 ? "the export" : "run " + number;
  }
}
