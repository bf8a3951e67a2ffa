package harness;

import java.io.IOException;

/** Empties "table" and keeps its regions. */
final class TruncateCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    cluster.admin.disableTable(request.table());
    cluster.admin.truncateTable(request.table(), true);
    return null;
  }
}
