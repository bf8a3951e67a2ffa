package harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** HDFS, ZooKeeper and HBase, one node of each, inside this JVM. */
final class Cluster {
  /** Everything that the servers run with. */
  final Configuration conf;

  final FileSystem hdfs;
  final Connection connection;
  final Admin admin;
  final ChecksumWarnings checksumWarnings = ChecksumWarnings.listen();

  private final Path home;
  private final LocalHBaseCluster hbase;

  /** The part of the configuration that other programs get, as conf/hbase-site.xml. */
  private final Configuration site = new Configuration(false);

  Cluster(Path home) throws Exception {
    this.home = home;
    DefaultMetricsSystem.setMiniClusterMode(true);
    System.setProperty("zookeeper.forceSync", "no");
    HdfsConfiguration.init();
    conf = HBaseConfiguration.create();
    conf.addResource("servers.xml");
    set("hadoop.tmp.dir", home.resolve("hadoop").toString());
    startHdfs();
    set("hbase.rootdir", conf.get("fs.defaultFS") + "/hbase");
    set("hbase.tmp.dir", home.resolve("tmp").toString());
    set(UseZstdCommand.SETTING, UseZstdCommand.DEFAULT);
    hdfs = FileSystem.get(conf);
    startZooKeeper();
    hbase = new LocalHBaseCluster(conf, 1, 1);
    hbase.startup();
    while (hbase.getActiveMaster() == null || !hbase.getActiveMaster().isInitialized()) {
      if (hbase.getLiveMasters().isEmpty()) {
        throw new IOException("the master did not start");
      }
      Thread.sleep(50);
    }
    connection = ConnectionFactory.createConnection(conf);
    admin = connection.getAdmin();
  }

  /** Changes a setting here and in conf/hbase-site.xml. */
  synchronized void set(String name, String value) throws IOException {
    conf.set(name, value);
    site.set(name, value);
    save("hbase-site.xml");
  }

  private void save(String name) throws IOException {
    Path draft = home.resolve("conf/draft");
    try (OutputStream out = Files.newOutputStream(draft)) {
      site.writeXml(out);
    }
    Files.move(draft, home.resolve("conf").resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** The region server's own objects for a table. */
  List<HRegion> regions(TableName table) {
    return hbase.getRegionServer(0).getRegions(table);
  }

  private void startHdfs() throws IOException {
    conf.set("fs.defaultFS", "hdfs://127.0.0.1:0");
    NameNode.format(conf);
    NameNode nameNode = NameNode.createNameNode(new String[0], conf);
    set("fs.defaultFS", "hdfs://127.0.0.1:" + nameNode.getNameNodeAddress().getPort());
    for (String name :
        List.of(
            "dfs.replication",
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
            "dfs.client.block.write.locateFollowingBlock.retries")) {
      set(name, conf.get(name));
    }
    save("core-site.xml");
    site.clear();
    DataNode.createDataNode(new String[0], conf);
  }

  private void startZooKeeper() throws IOException, InterruptedException {
    int port = new MiniZooKeeperCluster(conf).startup(home.resolve("zookeeper").toFile());
    set("hbase.zookeeper.quorum", "127.0.0.1");
    set("hbase.zookeeper.property.clientPort", Integer.toString(port));
  }
}
