package harness;

import java.io.IOException;

/** Removes "table". */
final class DropTableCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    cluster.admin.disableTable(request.table());
    cluster.admin.deleteTable(request.table());
    return null;
  }
}
