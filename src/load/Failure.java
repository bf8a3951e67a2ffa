package hfileload;

import java.io.IOException;

/** A failure that the loader understands, so that it can give a cause and a way out. */
final class Failure extends IOException {
  private static final long serialVersionUID = 1;

  /** A sentence of advice, or null. */
  final String hint;

  Failure(String message, String hint) {
    super(message);
    this.hint = hint;
  }

  Failure(String message, String hint, Throwable cause) {
    this(message, hint);
    initCause(cause);
  }

  static String quote(Object name) {
    return "\"" + name + "\"";
  }
}
