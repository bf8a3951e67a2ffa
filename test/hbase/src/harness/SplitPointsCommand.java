package harness;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.RegionSplitter;

/** Returns the keys at which RegionSplitter's "algorithm" divides a table into "regions". */
final class SplitPointsCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    byte[][] keys =
        RegionSplitter.newSplitAlgoInstance(new Configuration(false), request.string("algorithm"))
            .split(Integer.parseInt(request.string("regions")));
    return Arrays.stream(keys).map(Request::text).collect(Collectors.toList());
  }
}
