package hfileload;

import static hfileload.Failure.quote;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;

/** The command line.  The wrapper holds the help text and answers --help. */
final class Arguments {
  boolean splits;
  boolean dryRun;
  boolean adopt;
  final Map<String, String> settings = new LinkedHashMap<>();
  /** Null with --splits. */
  Path folder;
  TableName table;

  /** Throws IllegalArgumentException on wrong usage. */
  Arguments(String[] words) {
    List<String> operands = new ArrayList<>();
    for (Iterator<String> rest = Arrays.asList(words).iterator(); rest.hasNext();) {
      String word = rest.next();
      if (word.equals("--")) {
        rest.forEachRemaining(operands::add);
      } else if (word.startsWith("-")) {
        readOption(word, rest);
      } else {
        operands.add(word);
      }
    }
    if (splits && (operands.size() != 1 || dryRun || adopt)) {
      throw new IllegalArgumentException("--splits takes a table and nothing else");
    }
    if (!splits && (operands.size() != 2 || operands.contains(""))) {
      throw new IllegalArgumentException("expected a folder and a table");
    }
    folder = splits ? null : Paths.get(operands.get(0));
    table = TableName.valueOf(operands.get(operands.size() - 1));
  }

  private void readOption(String word, Iterator<String> rest) {
    if (word.equals("--splits")) {
      splits = true;
    } else if (word.equals("--dry-run")) {
      dryRun = true;
    } else if (word.equals("--adopt")) {
      adopt = true;
    } else if (word.startsWith("-D")) {
      String setting = word.equals("-D") && rest.hasNext() ? rest.next() : word.substring(2);
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("-D takes NAME=VALUE");
      }
      settings.put(setting.substring(0, equals), setting.substring(equals + 1));
    } else {
      throw new IllegalArgumentException("unknown option " + quote(word));
    }
  }
}
