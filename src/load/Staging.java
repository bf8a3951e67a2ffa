package hfileload;

import static hfileload.Failure.quote;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.MD5Hash;
import org.apache.hadoop.net.NetUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private folder on the cluster's file system, for copies that HBase may move, cut or delete.
 *
 * <p>Its name starts with a hash of the machine, the source folder and the table.  The ledger's
 * lock admits one loader for those three, so another folder with that hash is a killed loader's.
 * No name from a manifest is used here, since Hadoop paths give meaning to some characters.
 */
final class Staging implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
  private static final String PREFIX = "hfile-load-";
  private static final long ABANDONED_AFTER_MS = TimeUnit.DAYS.toMillis(7);

  final FileSystem fs;
  private final String jobPrefix;
  private final Path root;

  /** Needs the ledger's lock on the table. */
  Staging(Folder source, Target target) throws IOException {
    Path parent = parent(target.conf);
    String job = String.join("\n", NetUtils.getHostname(), source.path.toString(), target.clusterId,
        target.name.toString());
    fs = parent.getFileSystem(target.conf);
    jobPrefix = PREFIX + MD5Hash.getMD5AsHex(Bytes.toBytes(job)) + "-";
    root = new Path(parent, jobPrefix + UUID.randomUUID());
  }

  /** Without a scheme, hbase.fs.tmp.dir is taken to be where HBase keeps its tables. */
  private static Path parent(Configuration conf) throws IOException {
    Path parent = new Path(
        conf.get(HConstants.TEMPORARY_FS_DIRECTORY_KEY, HConstants.DEFAULT_TEMPORARY_HDFS_DIRECTORY));
    Path home = parent.toUri().getScheme() != null ? parent : new Path(conf.get(HConstants.HBASE_DIR));
    return home.getFileSystem(conf).makeQualified(parent);
  }

  /** Deletes what killed loaders left: this job's at once, and that of others after a week. */
  void sweep() throws Failure {
    FileStatus[] folders;
    try {
      folders = fs.listStatus(root.getParent(), path -> path.getName().startsWith(PREFIX));
    } catch (FileNotFoundException e) {
      return;
    } catch (IOException e) {
      throw unusable(e);
    }
    for (FileStatus folder : folders) {
      if (folder.getPath().getName().startsWith(jobPrefix)
          || System.currentTimeMillis() - folder.getModificationTime() > ABANDONED_AFTER_MS) {
        delete(folder.getPath());
      }
    }
  }

  /** Copies and checks a run's files.  Returns the copies by family, each family in a folder. */
  Map<String, List<Path>> copy(Manifest run) throws IOException {
    create();
    Path runFolder = new Path(root, Long.toString(run.number));
    Map<String, List<Path>> copies = new TreeMap<>();
    for (DataFile file : run.files) {
      List<Path> family = copies.computeIfAbsent(file.family, name -> new ArrayList<>());
      Path familyFolder = new Path(runFolder, MD5Hash.getMD5AsHex(Bytes.toBytes(file.family)));
      Path copy = new Path(familyFolder, Integer.toString(family.size()));
      try (OutputStream out = fs.create(copy, false)) {
        file.copyTo(out);
      }
      family.add(copy);
      LOG.debug("copied {} to {}", file.path, copy);
    }
    return copies;
  }

  private void create() throws Failure {
    try {
      fs.mkdirs(root.getParent());
      FileSystem.mkdirs(fs, root, new FsPermission((short) 0700));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Failure unusable(IOException cause) {
    return new Failure("could not create a staging folder in " + quote(root.getParent()),
        "Name a folder that you can write to with -D " + HConstants.TEMPORARY_FS_DIRECTORY_KEY
            + "=FOLDER.", cause);
  }

  /** A folder that stays behind does no harm to the load, so this only warns. */
  private void delete(Path folder) {
    try {
      fs.delete(folder, true);
    } catch (IOException e) {
      LOG.warn("could not delete {}: {}", folder, e.toString());
    }
  }

  @Override
  public void close() {
    delete(root);
  }
}
