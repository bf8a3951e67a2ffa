package harness;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** Collects bad block checksums from the log: HBase only warns, then uses the damaged bytes. */
final class ChecksumWarnings extends AppenderSkeleton {
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();

  static ChecksumWarnings listen() {
    ChecksumWarnings appender = new ChecksumWarnings();
    Logger.getRootLogger().addAppender(appender);
    return appender;
  }

  /** A warning that names one of these files, if there was any. */
  Optional<String> about(Collection<String> files) {
    return warnings.stream().filter(line -> files.stream().anyMatch(line::contains)).findAny();
  }

  @Override
  protected void append(LoggingEvent event) {
    String message = event.getRenderedMessage();
    if (message != null && message.contains("checksum verification failed")) {
      warnings.add(message);
    }
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {}
}
