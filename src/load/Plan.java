package hfileload;

import static hfileload.Failure.quote;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

/**
 * Decides what a table must be given.
 *
 * <p>A run holds only a difference, so a table takes every run after its last one, in order.  That
 * includes those before a full run, which deletes only the rows of its own predecessor.  Loading a
 * run twice is harmless as long as all later ones follow, which makes both a killed loader and an
 * older copy of the ledger safe.  A table whose place in the series is unknown starts again at the
 * newest full run.
 */
final class Plan {
  /** The entry that the first load builds on: NONE for a table that starts anew. */
  final Ledger.Entry start;
  /** Oldest first. */
  final List<Manifest> runs;

  private Plan(Ledger.Entry start, List<Manifest> runs) {
    this.start = start;
    this.runs = runs;
  }

  static Plan forExport(Manifest export, Ledger.Entry entry, Target target) throws IOException {
    boolean loaded =
        export.id.equals(entry.loadedId) && (!entry.hasRows || target.hasRows(export.families));
    return loaded ? new Plan(entry, Collections.emptyList())
        : new Plan(Ledger.Entry.NONE, Collections.singletonList(export));
  }

  static Plan forSeries(Series series, Ledger.Entry entry, Target target, boolean adopt)
      throws IOException {
    if (series.newest() == null) {
      throw new Failure("the series has no run", "Copy the whole folder, or call hfile_sync().");
    }
    boolean empty = !target.hasRows(series.newest().families);
    String table = "table " + quote(target.name);

    if (entry.loadedId != null) {
      List<Manifest> pending = series.after(entry.loadedId);
      if (pending == null) {
        return startAnew(series, empty, adopt, table + " was last given run " + entry.loadedRun
            + ", but the runs in this folder do not lead on from it");
      }
      // An empty table has nothing for the runs before a full one to delete.
      boolean lostRows = entry.hasRows && !emptiesTable(pending);
      if (empty && (lostRows || pending.stream().anyMatch(run -> run.full))) {
        return startAnew(series, empty, adopt, table + " has been emptied since it was loaded");
      }
      return new Plan(entry, pending);
    }

    // A first load that was cut short goes on at its own full run, even if there is a newer one.
    List<Manifest> begun =
        entry.begunId == null || empty ? null : series.from(run -> run.id.equals(entry.begunId));
    return begun != null ? new Plan(entry, begun)
        : startAnew(series, empty, adopt, table + " is new to this series");
  }

  /** Whether one of these runs, if it was loaded before, explains an empty table. */
  static boolean emptiesTable(List<Manifest> runs) {
    return runs.stream().anyMatch(run -> run.emptiesTable);
  }

  private static Plan startAnew(Series series, boolean empty, boolean adopt, String reason)
      throws IOException {
    List<Manifest> runs = series.from(run -> run.full);
    if (runs == null) {
      throw new Failure(reason + ", and no full run is left to start from",
          "Call hfile_sync() once with the option {\"full\": true}, then load again"
              + (empty ? "." : " with --adopt."));
    }
    if (!empty && !adopt) {
      throw new Failure(reason + ", and its families already hold rows",
          "Truncate the table, or load with --adopt. The series then replaces the rows that its "
              + "query returns, but never deletes the others.");
    }
    return new Plan(Ledger.Entry.NONE, runs);
  }
}
