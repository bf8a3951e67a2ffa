package harness;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;

/**
 * Writes sorted "cells" to the local file "path" with HBase's own writer, so that the harness can
 * be tested without the extension.
 */
final class PlainFileCommand implements Command {
  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    Compression.Algorithm codec =
        Compression.getCompressionAlgorithmByName(request.string("compression"));
    try (HFile.Writer writer =
        HFile.getWriterFactoryNoCache(cluster.conf)
            .withPath(
                FileSystem.getLocal(cluster.conf).getRaw(), new Path(request.path("path").toUri()))
            .withFileContext(new HFileContextBuilder().withCompression(codec).build())
            .create()) {
      for (Request cell : request.objects("cells")) {
        writer.append(Cells.fromJson(cell));
      }
    }
    return null;
  }
}
