import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Function;

/** What every writing peer is given: a query, its columns, a codec and a folder. Also times the export. */
record Job(String codec, String dir, String query, Column key, List<Column> cells) implements Serializable {
  record Column(String name, String type) implements Serializable {
    byte[] qualifier() {
      return name.getBytes(StandardCharsets.UTF_8);
    }

    String quoted() {
      return '"' + name.replace("\"", "\"\"") + '"';
    }

    boolean isBytea() {
      return type.equals("bytea");
    }

    /** SQL for the value as it is stored: bytea stays raw, the rest becomes text. */
    String stored() {
      return isBytea() ? quoted() : quoted() + "::text";
    }
  }

  interface Export {
    void run(Job job, Connection connection) throws Exception;
  }

  /** Takes CODEC OUTDIR QUERY, exports, and prints the seconds that took, which leave out the JVM's start. */
  static void time(String[] args, Export export) throws Exception {
    long start = System.nanoTime();
    try (Connection connection = connect()) {
      export.run(describe(args, connection), connection);
    }
    System.out.printf(Locale.ROOT, "inner_s=%.3f%n", (System.nanoTime() - start) / 1e9);
  }

  static int setting(String name, int fallback) {
    return Integer.parseInt(env(name, Integer.toString(fallback)));
  }

  /** How many key ranges, and so threads and files, a parallel peer uses. */
  static int parts() {
    return setting("THREADS", 2);
  }

  private static String env(String name, String fallback) {
    return System.getenv().getOrDefault(name, fallback);
  }

  static String url() {
    return "jdbc:postgresql://" + env("PGHOST", "127.0.0.1") + ":" + env("PGPORT", "5432") + "/"
        + env("PGDATABASE", login().getProperty("user"));
  }

  static Properties login() {
    Properties login = new Properties();
    login.setProperty("user", env("PGUSER", System.getProperty("user.name")));
    login.setProperty("password", env("PGPASSWORD", ""));
    login.setProperty("sslmode", env("PGSSLMODE", "disable"));
    login.setProperty("options", "-c work_mem=64MB " + env("PGOPTIONS", ""));
    return login;
  }

  static Connection connect() throws SQLException {
    return new org.postgresql.Driver().connect(url(), login());
  }

  /** Learns the columns without running the query, and puts the cells in qualifier order. */
  private static Job describe(String[] args, Connection connection) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (var statement = connection.prepareStatement(args[2])) {
      ResultSetMetaData meta = statement.getMetaData();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        columns.add(new Column(meta.getColumnLabel(i), meta.getColumnTypeName(i)));
      }
    }
    Column key = columns.remove(0);
    columns.sort((a, b) -> Arrays.compareUnsigned(a.qualifier(), b.qualifier()));
    return new Job(args[0], Path.of(args[1]).toAbsolutePath().toString(), args[2], key, columns);
  }

  byte[][] qualifiers() {
    return cells.stream().map(Column::qualifier).toArray(byte[][]::new);
  }

  /** The query with its key first and its cells in qualifier order, each column spelled by the caller. */
  String select(Function<Column, String> spell) {
    StringBuilder sql = new StringBuilder("SELECT " + spell.apply(key) + " AS " + key.quoted());
    for (Column cell : cells) {
      sql.append(", ").append(spell.apply(cell)).append(" AS ").append(cell.quoted());
    }
    return sql + " FROM (" + query + ") q";
  }

  /** SQL for the key that compares as HBase does. */
  String sortKey() {
    return "q." + key.stored() + (key.isBytea() ? "" : " COLLATE \"C\"");
  }

  /** Keys that cut the query's first rows into equal parts. They stand in for a table's region boundaries. */
  byte[][] splitKeys(Connection connection) throws SQLException {
    List<byte[]> sample = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT " + sortKey() + " FROM (" + query + ") q LIMIT 10000")) {
      while (rows.next()) {
        sample.add(rows.getBytes(1));
      }
    }
    return quantiles(sample);
  }

  static byte[][] quantiles(List<byte[]> sample) {
    sample.sort(Arrays::compareUnsigned);
    byte[][] splits = new byte[sample.isEmpty() ? 0 : parts() - 1][];
    Arrays.setAll(splits, i -> sample.get((i + 1) * sample.size() / (splits.length + 1)));
    return splits;
  }

  /** The SQL condition for one of the key ranges between the splits. */
  String inRange(byte[][] splits, int part) {
    return (part > 0 ? sortKey() + " >= " + literal(splits[part - 1]) : "true") + " AND "
        + (part < splits.length ? sortKey() + " < " + literal(splits[part]) : "true");
  }

  private String literal(byte[] bytes) {
    return key.isBytea() ? "'\\x" + HexFormat.of().formatHex(bytes) + "'::bytea"
        : "'" + new String(bytes, StandardCharsets.UTF_8).replace("'", "''") + "'";
  }
}
