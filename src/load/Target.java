package hfileload;

import static hfileload.Failure.quote;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** The HBase table, and the questions that the loader asks about it.  Nothing here changes it. */
final class Target implements Closeable {
  final Configuration conf;
  final TableName name;
  final String clusterId;
  private final Connection connection;
  private final TableDescriptor descriptor;
  private final boolean enabled;

  private Target(Configuration conf, Connection connection, TableName name) throws IOException {
    this.conf = conf;
    this.connection = connection;
    this.name = name;
    try (Admin admin = connection.getAdmin()) {
      if (!admin.tableExists(name)) {
        throw new Failure("table " + quote(name) + " does not exist",
            "Create it in HBase first; hfile-load never creates a table.");
      }
      descriptor = admin.getDescriptor(name);
      enabled = admin.isTableEnabled(name);
      clusterId = admin.getClusterMetrics(EnumSet.of(ClusterMetrics.Option.CLUSTER_ID)).getClusterId();
    }
  }

  static Target connect(Configuration conf, TableName name) throws IOException {
    Connection connection = ConnectionFactory.createConnection(conf);
    try {
      return new Target(conf, connection, name);
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** As hfile_splits() and the HBase shell read them. */
  List<String> splitKeys() throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      return Arrays.stream(locator.getStartKeys())
          .filter(key -> key.length > 0)
          .map(Target::escape)
          .collect(Collectors.toList());
    }
  }

  /** The shell's notation, also for the characters that could pass for the punctuation of a list. */
  private static String escape(byte[] key) {
    String text = Bytes.toStringBinary(key);
    for (char mark : " ,;\"'[]".toCharArray()) {
      text = text.replace(String.valueOf(mark), String.format("\\x%02X", (int) mark));
    }
    return text;
  }

  void checkEnabled() throws Failure {
    if (!enabled) {
      throw new Failure("table " + quote(name) + " is disabled", "Enable it in HBase first.");
    }
  }

  void checkFamily(String family) throws Failure {
    if (!descriptor.hasColumnFamily(Bytes.toBytes(family))) {
      throw new Failure("table " + quote(name) + " has no family " + quote(family),
          "Add it in HBase first. The table has: " + Arrays.stream(descriptor.getColumnFamilies())
              .map(known -> quote(known.getNameAsString())).collect(Collectors.joining(", ")) + ".");
    }
  }

  boolean expiresCells(String family) {
    return descriptor.getColumnFamily(Bytes.toBytes(family)).getTimeToLive() != HConstants.FOREVER;
  }

  /** A setting as a region server finds it: the family's, the table's, the site's, or null. */
  String familySetting(String family, String key) {
    ColumnFamilyDescriptor settings = descriptor.getColumnFamily(Bytes.toBytes(family));
    String[] candidates = {Bytes.toString(settings.getValue(Bytes.toBytes(key))),
        settings.getConfigurationValue(key), descriptor.getValue(key), conf.get(key)};
    return Arrays.stream(candidates).filter(value -> value != null).findFirst().orElse(null);
  }

  /** Whether a reader sees any cell in these families.  One that the table lacks is empty. */
  boolean hasRows(Collection<String> families) throws IOException {
    Scan scan = new Scan().setOneRowLimit().setCacheBlocks(false)
        .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    families.stream().map(Bytes::toBytes).filter(descriptor::hasColumnFamily).forEach(scan::addFamily);
    if (!scan.hasFamilies()) {
      return false;
    }
    try (Table table = connection.getTable(name); ResultScanner rows = table.getScanner(scan)) {
      return rows.next() != null;
    }
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
