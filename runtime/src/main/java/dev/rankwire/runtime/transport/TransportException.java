package dev.rankwire.runtime.transport;

/** A transport cannot work here, or cannot reach a peer. The message gives cause and remedy. */
public final class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TransportException(String message) {
    super(message);
  }

  public TransportException(String message, Throwable cause) {
    super(message, cause);
  }
}
