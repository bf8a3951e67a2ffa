package harness;

import java.util.Arrays;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Makes sure that "folder" exists on HDFS, optionally with an "owner" and an "age" in milliseconds,
 * or else deletes it with "delete". Returns its entries, each as "MODE NAME".
 */
final class HdfsCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws Exception {
    Path folder = new Path(request.string("folder"));
    if (request.flag("delete")) {
      cluster.hdfs.delete(folder, true);
      return null;
    }
    cluster.hdfs.mkdirs(folder);
    if (request.has("owner")) {
      cluster.hdfs.setOwner(folder, request.string("owner"), null);
    }
    if (request.has("age")) {
      cluster.hdfs.setTimes(folder, System.currentTimeMillis() - request.number("age", 0), -1);
    }
    return Arrays.stream(cluster.hdfs.listStatus(folder)).map(HdfsCommand::describe).toArray();
  }

  private static String describe(FileStatus entry) {
    return entry.getPermission() + " " + entry.getPath().getName();
  }
}
