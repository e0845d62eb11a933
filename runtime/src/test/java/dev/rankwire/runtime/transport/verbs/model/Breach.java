package dev.rankwire.runtime.transport.verbs.model;

/** The caller has broken a rule of the verbs. The call fails, and so does the test. */
final class Breach extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Breach(String rule) {
    super(rule);
  }

  static void unless(boolean kept, String rule) {
    if (!kept) {
      throw new Breach(rule);
    }
  }
}
