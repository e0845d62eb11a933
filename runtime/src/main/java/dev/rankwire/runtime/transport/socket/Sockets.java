package dev.rankwire.runtime.transport.socket;

import java.io.Closeable;
import java.io.IOException;

/** Closing of sockets and selectors. */
public final class Sockets {
  private Sockets() {}

  /** Closes something whose failure to close changes nothing for the rank. */
  public static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException ignored) {
      // The descriptor is released even then.
    }
  }
}
