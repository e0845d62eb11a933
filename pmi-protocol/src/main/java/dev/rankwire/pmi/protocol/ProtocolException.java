package dev.rankwire.pmi.protocol;

/** The other end sent bytes that break a wire format or one of its limits. */
public final class ProtocolException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ProtocolException(String message) {
    super(message);
  }

  /** For a well-formed message that its receiver has no use for. */
  public static ProtocolException unexpected(LinkMessage message) {
    return new ProtocolException("unexpected " + message.getClass().getSimpleName());
  }
}
