<?xml version="1.0" encoding="UTF-8"?>
<!--
  The jars of the HBase that the tests run against. scripts/lib/hbase.sh copies them out with
  dependency:copy-dependencies; -Dhbase=2.5.12 or -Dhbase=2.4.18 picks an older release.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hfile_export</groupId>
  <artifactId>hbase-harness</artifactId>
  <version>1.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <hbase.version>2.6.4-hadoop3</hbase.version>
  </properties>

  <profiles>
    <profile>
      <id>hbase-2.5</id>
      <activation><property><name>hbase</name><value>2.5.12</value></property></activation>
      <properties><hbase.version>2.5.12-hadoop3</hbase.version></properties>
    </profile>
    <profile>
      <id>hbase-2.4</id>
      <activation><property><name>hbase</name><value>2.4.18</value></property></activation>
      <properties>
        <hbase.version>2.4.18</hbase.version>
      </properties>
    </profile>
  </profiles>

  <dependencies>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <version>${hbase.version}</version>
      <exclusions>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>hadoop-minikdc</artifactId></exclusion>
        <exclusion><groupId>org.apache.directory.jdbm</groupId><artifactId>apacheds-jdbm1</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-compression-zstd</artifactId>
      <version>2.6.4-hadoop3</version>
      <exclusions>
        <exclusion><groupId>org.apache.hbase</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.8.0</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>src</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
