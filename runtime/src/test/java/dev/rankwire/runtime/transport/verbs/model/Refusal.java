package dev.rankwire.runtime.transport.verbs.model;

/** A call fails as it may on a real card, through no fault of the caller. */
final class Refusal extends RuntimeException {
  static final int ENODATA = 61;

  private static final long serialVersionUID = 1L;

  final int errno;

  Refusal(int errno) {
    super(null, null, false, false);
    this.errno = errno;
  }

  static void unless(boolean possible, int errno) {
    if (!possible) {
      throw new Refusal(errno);
    }
  }
}
