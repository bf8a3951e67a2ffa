package harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.spi.LoggingEvent;

/**
 * Holds a program at one of its log messages, so that a test can kill it at an exact step. It prints
 * "paused", and goes on when standard input ends.
 */
public final class PauseAppender extends AppenderSkeleton {
  private String message;
  private int remaining;

  /** How the message begins. */
  public void setMessage(String message) {
    this.message = message;
  }

  /** Which such message to stop at, from 1. */
  public void setOccurrence(int occurrence) {
    remaining = occurrence;
  }

  @Override
  protected void append(LoggingEvent event) {
    if (String.valueOf(event.getRenderedMessage()).startsWith(message) && --remaining == 0) {
      System.out.println("paused");
      try {
        System.in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {}
}
