package harness;

import java.io.IOException;
import java.security.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.crypto.Encryption;
import org.apache.hadoop.hbase.io.crypto.KeyProvider;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.util.BloomFilterUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.ChecksumType;

/**
 * Writes the "cells" of "family" to the local file "path" with HBase's StoreFileWriter. Takes the
 * storage options of an export, and these: "checksum", "tags", "other_tags" around the TTL,
 * "compress_tags", "mvcc" and "encrypted".
 */
final class WriteStoreFileCommand implements Command {
  private static final Key KEY = new SecretKeySpec(new byte[16], HConstants.CIPHER_AES);

  /** Gives the master key, in which an encrypted file wraps its own. */
  public static final class MasterKey implements KeyProvider {
    @Override
    public void init(String parameters) {}

    @Override
    public Key getKey(String alias) {
      return KEY;
    }

    @Override
    public Key[] getKeys(String[] aliases) {
      return Arrays.stream(aliases).map(this::getKey).toArray(Key[]::new);
    }
  }

  @Override
  public Object run(Cluster cluster, Request request) throws IOException {
    List<KeyValue> cells = ExpectedRows.all(request.path("cells"), request.bytes("family"));
    LocalFiles local = new LocalFiles(cluster, request);
    local.conf.setLong(BloomFilterUtil.PREFIX_LENGTH_KEY, request.number("bloom_prefix_length", 1));
    StoreFileWriter writer =
        new StoreFileWriter.Builder(local.conf, CacheConfig.DISABLED, local.fs)
            .withFilePath(local.path)
            .withBloomType(choice(BloomType.class, request, "bloomfilter"))
            .withMaxKeyCount(cells.size())
            .withFileContext(context(local.conf, request))
            .build();

    for (int i = 0; i < cells.size(); i++) {
      Cell cell = request.flag("other_tags") ? withOtherTags(cells.get(i), i) : cells.get(i);
      // These take from one to nine bytes.
      PrivateCellUtil.setSequenceId(cell, request.flag("mvcc") ? Long.MAX_VALUE >>> i : 0);
      writer.append(cell);
    }
    writer.appendMetadata(Long.MAX_VALUE, true);
    writer.close();
    return null;
  }

  private static HFileContext context(Configuration conf, Request request) {
    HFileContextBuilder context =
        new HFileContextBuilder()
            .withBlockSize((int) request.number("blocksize", HConstants.DEFAULT_BLOCKSIZE))
            .withCompression(choice(Compression.Algorithm.class, request, "compression"))
            .withDataBlockEncoding(choice(DataBlockEncoding.class, request, "data_block_encoding"))
            .withIncludesTags(request.flag("tags"))
            .withCompressTags(request.flag("compress_tags"))
            .withIncludesMvcc(request.flag("mvcc"));
    if (request.has("checksum")) {
      context.withChecksumType(choice(ChecksumType.class, request, "checksum"));
    }
    if (request.flag("encrypted")) {
      conf.set(HConstants.CRYPTO_KEYPROVIDER_CONF_KEY, MasterKey.class.getName());
      context.withEncryptionContext(
          Encryption.newContext(conf)
              .setCipher(Encryption.getCipher(conf, HConstants.CIPHER_AES))
              .setKey(KEY));
    }
    return context.build();
  }

  private static <E extends Enum<E>> E choice(Class<E> type, Request request, String name) {
    String value = request.has(name) ? request.string(name) : "none";
    return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
  }

  /** Adds tags that repeat, and more distinct ones than a dictionary holds. */
  private static Cell withOtherTags(Cell cell, int number) {
    List<Tag> tags = new ArrayList<>(PrivateCellUtil.getTags(cell));
    if (number % 2 == 0) {
      tags.add(0, new ArrayBackedTag(TagType.VISIBILITY_TAG_TYPE, Bytes.toBytes(number % 3)));
    }
    if (number % 3 != 0) {
      tags.add(new ArrayBackedTag(TagType.ACL_TAG_TYPE, new byte[number % 300]));
    }
    return PrivateCellUtil.createCell(cell, tags);
  }
}
