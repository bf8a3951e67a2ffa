package harness;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Creates "table", with "families" that map a name to its settings, and optional "splits". */
final class CreateTableCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    TableDescriptorBuilder builder = TableDescriptorBuilder.newBuilder(request.table());
    Request families = request.object("families");
    for (String name : families.names()) {
      builder.setColumnFamily(family(name, families.object(name)));
    }

    TableDescriptor table = builder.build();
    List<byte[]> splits = request.byteStrings("splits");
    if (splits.isEmpty()) {
      cluster.admin.createTable(table);
    } else {
      cluster.admin.createTable(table, splits.toArray(new byte[0][]));
    }
    return null;
  }

  /** Settings have the shell's names, in any case; those with a dot are configuration. */
  private static ColumnFamilyDescriptor family(String name, Request settings) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(Request.raw(name));
    for (String setting : settings.names()) {
      String value = settings.string(setting);
      if (setting.contains(".")) {
        family.setConfiguration(setting, value);
      } else {
        family.setValue(setting.toUpperCase(Locale.ROOT), value.toUpperCase(Locale.ROOT));
      }
    }
    return family.build();
  }
}
