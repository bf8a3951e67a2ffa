<?xml version="1.0"?>
<!-- The servers' fixed settings.  Folders and ports go into hbase-site.xml when they start. -->
<configuration>
  <!-- One node, on free loopback ports. -->
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.datanode.hostname</name><value>localhost</value></property>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:0</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.hostname</name><value>localhost</value></property>
  <property><name>hbase.master.port</name><value>0</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>localhost</value></property>
  <property><name>hbase.regionserver.port</name><value>0</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>
  <property><name>hbase.master.wait.on.regionservers.mintostart</name><value>1</value></property>
  <property><name>hbase.master.wait.on.regionservers.maxtostart</name><value>1</value></property>
  <property><name>hbase.wal.provider</name><value>filesystem</value></property>

  <!-- Reads must reach the loaded files, so only a test compacts or splits. -->
  <property><name>hbase.regionserver.compaction.enabled</name><value>false</value></property>
  <property><name>hbase.hstore.compaction.max</name><value>100000</value></property>
  <property><name>hbase.hstore.blockingStoreFiles</name><value>100000</value></property>
  <property><name>hbase.regionserver.region.split.policy</name><value>org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy</value></property>

  <!-- Durability and batching only cost time here. -->
  <property><name>dfs.namenode.edits.noeditlogchannelflush</name><value>true</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>2</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>15</value></property>
  <property><name>hbase.procedure.store.wal.use.hsync</name><value>false</value></property>
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>1</value></property>
  <property><name>hbase.assignment.dispatch.wait.msec</name><value>1</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>20000</value></property>
  <property><name>dfs.namenode.block.deletion.unlock.interval.ms</name><value>1000</value></property>
  <property><name>hbase.client.pause</name><value>10</value></property>
  <property><name>hbase.client.retries.number</name><value>25</value></property>
  <property><name>hbase.regionserver.handler.count</name><value>6</value></property>
  <property><name>hfile.block.cache.size</name><value>0.2</value></property>

  <!-- A busy machine must not look like a dead server. -->
  <property><name>zookeeper.session.timeout</name><value>600000</value></property>
  <property><name>hbase.zookeeper.property.tickTime</name><value>30000</value></property>
  <property><name>hbase.rpc.timeout</name><value>600000</value></property>
  <property><name>hbase.client.scanner.timeout.period</name><value>600000</value></property>

  <!-- Take the stricter of the two ways to read framed zstd. -->
  <property><name>hbase.io.compress.zstd.allowByteBuffDecompression</name><value>false</value></property>
</configuration>
