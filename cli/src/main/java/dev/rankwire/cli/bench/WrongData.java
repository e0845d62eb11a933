package dev.rankwire.cli.bench;

/** A trial delivered something other than what was sent. */
final class WrongData extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongData(int index, double found, long expected) {
    super("element " + index + " is " + found + ", but must be " + expected);
  }
}
