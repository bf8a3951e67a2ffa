package hfileload;

import static hfileload.Failure.quote;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one table up to date with one folder: plan, check, then load each run.
 *
 * <p>The ledger says that a run has begun before HBase sees a file of it, and that it is loaded only
 * after HBase has taken them all.  Killed between any two steps, the next job loads that run again.
 */
final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  private final Arguments arguments;
  private final Folder folder;
  private final Target target;
  private final PrintStream out;

  Job(Arguments arguments, Folder folder, Target target, PrintStream out) {
    this.arguments = arguments;
    this.folder = folder;
    this.target = target;
    this.out = out;
  }

  void run() throws IOException {
    target.checkEnabled();
    try (Ledger ledger = new Ledger(folder.path, target.clusterId, target.name.toString())) {
      if (!arguments.dryRun) {
        ledger.lockTable(() -> say("waiting for another hfile-load"));
      }
      Plan plan = plan(ledger.read());
      check(plan.runs);
      if (plan.runs.isEmpty()) {
        say("up to date" + (folder.export == null ? " at run " + plan.start.loadedRun : ""));
      }
      if (arguments.dryRun) {
        rehearse(plan.runs);
      } else {
        load(plan, ledger);
      }
    }
  }

  private Plan plan(Ledger.Entry entry) throws IOException {
    return folder.export != null ? Plan.forExport(folder.export, entry, target)
        : Plan.forSeries(new Series(folder.path), entry, target, arguments.adopt);
  }

  private void check(List<Manifest> runs) throws IOException {
    Codecs codecs = new Codecs();
    for (Manifest run : runs) {
      for (DataFile file : run.files) {
        target.checkFamily(file.family);
        if (run.number > 0 && !run.full && target.expiresCells(file.family)) {
          throw new Failure("family " + quote(file.family) + " has a TTL, and " + run.name()
              + " holds only changes", "Unchanged rows would expire and never be written again. "
              + "Remove the TTL, or give every run the option {\"full\": true}.");
        }
        codecs.check(file);
        file.checkSize();
      }
    }
  }

  private void rehearse(List<Manifest> runs) throws IOException {
    for (Manifest run : runs) {
      for (DataFile file : run.files) {
        file.copyTo(new IOUtils.NullOutputStream());
      }
      say("would load " + describe(run));
    }
  }

  private void load(Plan plan, Ledger ledger) throws IOException {
    try (Staging staging = new Staging(folder, target)) {
      staging.sweep();
      Ledger.Entry entry = plan.start;
      for (Manifest run : plan.runs) {
        long started = System.nanoTime();
        int cut = 0;
        if (!run.files.isEmpty()) {
          Map<String, List<Path>> copies = staging.copy(run);
          ledger.write(entry.begin(run));
          LOG.debug("began {}", run.name());
          cut = BulkLoad.load(target, staging.fs, copies);
          LOG.debug("HBase took {}", run.name());
        }
        entry = Ledger.Entry.loaded(run, checkVisible(run, plan));
        ledger.write(entry);
        LOG.debug("recorded {}", run.name());
        say(String.format(Locale.ROOT, "loaded %s in %.1f s%s", describe(run),
            (System.nanoTime() - started) / 1e9, cut == 0 ? "" : ", " + cut + " cut at region boundaries"));
      }
    }
  }

  /** Returns whether the table has rows.  A series must not build on a run that is out of sight. */
  private boolean checkVisible(Manifest run, Plan plan) throws IOException {
    boolean hasRows = target.hasRows(run.families);
    if (!hasRows && run.putsRows && folder.export == null && !Plan.emptiesTable(plan.runs)) {
      throw new Failure("table " + quote(target.name) + " is empty after loading " + run.name(),
          "Newer delete markers or a family's TTL hide its cells. Call hfile_sync() once with the "
              + "option {\"full\": true}, then load again.");
    }
    return hasRows;
  }

  private static String describe(Manifest run) {
    int files = run.files.size();
    return String.format(Locale.ROOT, "%s (%s%d %s, %d bytes)", run.name(), run.full ? "full, " : "",
        files, files == 1 ? "file" : "files", run.files.stream().mapToLong(file -> file.bytes).sum());
  }

  private void say(String progress) {
    out.println(target.name + ": " + progress);
  }
}
