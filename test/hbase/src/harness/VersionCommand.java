package harness;

import org.apache.hadoop.hbase.util.VersionInfo;

/** Returns HBase's version. */
final class VersionCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) {
    return VersionInfo.getVersion();
  }
}
