package harness;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/** Returns each region of "table" in order: its "start" key, and its count of "files" by family. */
final class RegionsCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) {
    List<HRegion> regions = cluster.regions(request.table());
    regions.sort(Comparator.comparing(HRegion::getRegionInfo, RegionInfo.COMPARATOR));

    List<Object> result = new ArrayList<>();
    for (HRegion region : regions) {
      Map<String, Integer> files = new TreeMap<>();
      for (HStore store : region.getStores()) {
        String family = Request.text(store.getColumnFamilyDescriptor().getName());
        files.put(family, store.getStorefilesCount());
      }
      String start = Request.text(region.getRegionInfo().getStartKey());
      result.add(Map.of("start", start, "files", files));
    }
    return result;
  }
}
