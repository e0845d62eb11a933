package dev.rankwire.pmi.protocol;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** The bytes that a decoder pulls from, so that the I/O stays with its caller. */
@FunctionalInterface
public interface ByteSource {
  /** The next byte, from 0 to 255, or -1 at the end. */
  int next();

  /** The bytes before the next line feed, or null at a clean end. */
  default byte @Nullable [] nextLine(int maxBytes) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int b = next(); b != '\n'; b = next()) {
      if (b < 0) {
        if (line.size() == 0) {
          return null;
        }
        throw new ProtocolException("the connection ended inside a message");
      }
      if (line.size() == maxBytes) {
        throw new ProtocolException("a message is longer than " + maxBytes + " bytes");
      }
      line.write(b);
    }
    return line.toByteArray();
  }
}
