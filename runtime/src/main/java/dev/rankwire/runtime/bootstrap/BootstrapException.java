package dev.rankwire.runtime.bootstrap;

/** The launcher has gone, refused a request, or is one that this runtime cannot speak to. */
public final class BootstrapException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BootstrapException(String message) {
    super(message);
  }
}
