import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns rows of binary COPY into packed rows: each column as a two-byte length and its text.
 *
 * Common types are printed here, because the server is the bottleneck while it sends. The others are cast to text in
 * the query, floats among them: Java 17 does not always print the shortest form. NULLs, values over 65,535 bytes, and
 * numbers and dates with no ordinary spelling are refused.
 */
final class RowPacker {
  private enum Kind { RAW, INT2, INT4, INT8, BOOL, UUID, NUMERIC, DATE, TIMESTAMP, TIMESTAMPTZ }

  private static final Map<String, Kind> KINDS = Map.of("text", Kind.RAW, "int2", Kind.INT2,
      "int4", Kind.INT4, "int8", Kind.INT8, "bool", Kind.BOOL, "uuid", Kind.UUID, "numeric", Kind.NUMERIC,
      "date", Kind.DATE, "timestamp", Kind.TIMESTAMP, "timestamptz", Kind.TIMESTAMPTZ);
  private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final byte[] HEX = ascii("0123456789abcdef");
  private static final byte[] TRUE = ascii("true");
  private static final byte[] FALSE = ascii("false");
  private static final byte[] UTC = ascii("+00");
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int EPOCH_DAY_OF_2000 = 10_957;
  private static final int COPY_HEADER_BYTES = 19;

  /** The longest packed row. A target must have this much room. */
  static final int MAX_ROW = 256 * 1024;

  private final Kind[] kinds;
  private int skip = COPY_HEADER_BYTES;

  RowPacker(Job job) {
    kinds = Stream.concat(Stream.of(job.key()), job.cells().stream())
        .map(column -> KINDS.getOrDefault(column.type(), Kind.RAW)).toArray(Kind[]::new);
  }

  /** How the query must spell a column. A bytea stays as it is. */
  static String spell(Job.Column column) {
    return KINDS.containsKey(column.type()) ? column.quoted() : column.stored();
  }

  static int lengthAt(byte[] row, int at) {
    return (short) SHORT.get(row, at) & 0xffff;
  }

  /** Packs one COPY message and returns where the packed row ends. The closing message packs to nothing. */
  int pack(byte[] in, byte[] out, int to) {
    int from = skip + 2;
    skip = 0;
    if ((short) SHORT.get(in, from - 2) < 0) {
      return to;
    }
    for (Kind kind : kinds) {
      int length = (int) INT.get(in, from);
      if (length < 0 || length > 0xffff) {
        throw new IllegalArgumentException("a value is NULL or too long");
      }
      int end = print(kind, in, from + 4, length, out, to + 2);
      SHORT.set(out, to, (short) (end - to - 2));
      from += 4 + length;
      to = end;
    }
    return to;
  }

  private static int print(Kind kind, byte[] in, int from, int length, byte[] out, int to) {
    return switch (kind) {
      case RAW -> copy(in, from, length, out, to);
      case INT2 -> integer((short) SHORT.get(in, from), out, to);
      case INT4 -> integer((int) INT.get(in, from), out, to);
      case INT8 -> integer((long) LONG.get(in, from), out, to);
      case BOOL -> copy(in[from] != 0 ? TRUE : FALSE, 0, 5 - in[from], out, to);
      case UUID -> uuid(in, from, out, to);
      case NUMERIC -> numeric(in, from, out, to);
      case DATE -> date((int) INT.get(in, from), out, to);
      case TIMESTAMP -> timestamp((long) LONG.get(in, from), out, to);
      case TIMESTAMPTZ -> copy(UTC, 0, UTC.length, out, timestamp((long) LONG.get(in, from), out, to));
    };
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static int copy(byte[] in, int from, int length, byte[] out, int to) {
    System.arraycopy(in, from, out, to, length);
    return to + length;
  }

  private static int padded(int value, int width, byte[] out, int to) {
    for (int i = width - 1; i >= 0; i--, value /= 10) {
      out[to + i] = (byte) ('0' + value % 10);
    }
    return to + width;
  }

  private static int integer(long value, byte[] out, int to) {
    if (value < 0 || value >= 1_000_000_000) {
      byte[] text = ascii(Long.toString(value));
      return copy(text, 0, text.length, out, to);
    }
    int width = 1;
    for (int limit = 10; limit <= value; limit *= 10) {
      width++;
    }
    return padded((int) value, width, out, to);
  }

  private static int uuid(byte[] in, int from, byte[] out, int to) {
    for (int i = 0; i < 16; i++) {
      if (i == 4 || i == 6 || i == 8 || i == 10) {
        out[to++] = '-';
      }
      out[to++] = HEX[in[from + i] >> 4 & 15];
      out[to++] = HEX[in[from + i] & 15];
    }
    return to;
  }

  /** The wire form is four shorts (digit count, weight, sign, scale), then digits in base 10,000. */
  private static int numeric(byte[] in, int from, byte[] out, int to) {
    int weight = (short) SHORT.get(in, from + 2);
    int sign = lengthAt(in, from + 4);
    int scale = lengthAt(in, from + 6);
    if (sign == 0x4000) {
      out[to++] = '-';
    } else if (sign != 0) {
      throw new IllegalArgumentException("a numeric is not finite");
    }
    to = integer(weight < 0 ? 0 : digit(in, from, 0), out, to);
    for (int i = 1; i <= weight; i++) {
      to = padded(digit(in, from, i), 4, out, to);
    }
    if (scale == 0) {
      return to;
    }
    out[to++] = '.';
    for (int i = 0; 4 * i < scale; i++) {
      padded(digit(in, from, weight + 1 + i), 4, out, to + 4 * i);
    }
    return to + scale;
  }

  private static int digit(byte[] in, int from, int index) {
    return index >= 0 && index < lengthAt(in, from) ? lengthAt(in, from + 8 + 2 * index) : 0;
  }

  private static int date(long days, byte[] out, int to) {
    LocalDate date = LocalDate.ofEpochDay(days + EPOCH_DAY_OF_2000);
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new IllegalArgumentException("a year is outside 1 to 9999");
    }
    padded(date.getYear(), 4, out, to);
    out[to + 4] = '-';
    padded(date.getMonthValue(), 2, out, to + 5);
    out[to + 7] = '-';
    return padded(date.getDayOfMonth(), 2, out, to + 8);
  }

  private static int timestamp(long micros, byte[] out, int to) {
    to = date(Math.floorDiv(micros, MICROS_PER_DAY), out, to);
    long ofDay = Math.floorMod(micros, MICROS_PER_DAY);
    int seconds = (int) (ofDay / 1_000_000);
    int fraction = (int) (ofDay % 1_000_000);
    out[to] = ' ';
    padded(seconds / 3600, 2, out, to + 1);
    out[to + 3] = ':';
    padded(seconds / 60 % 60, 2, out, to + 4);
    out[to + 6] = ':';
    to = padded(seconds % 60, 2, out, to + 7);
    if (fraction != 0) {
      out[to] = '.';
      to = padded(fraction, 6, out, to + 1);
      while (out[to - 1] == '0') {
        to--;
      }
    }
    return to;
  }
}
