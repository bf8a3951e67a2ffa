package harness;

import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/** Returns each of "keys" as the shell prints it. */
final class ToStringBinaryCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) {
    return request.byteStrings("keys").stream()
        .map(Bytes::toStringBinary)
        .collect(Collectors.toList());
  }
}
