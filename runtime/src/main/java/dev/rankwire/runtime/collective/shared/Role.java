package dev.rankwire.runtime.collective.shared;

/** What one member does in an {@link Exchange}. The arrays never change. */
final class Role {
  static final int[] NOBODY = {};

  /** The other members that read what it posts. */
  final int[] readers;

  /** The members whose blocks it reads, which may include itself. */
  final int[] sources;

  /**
   * The order of a reduction, in postfix form: once a source's operand is on the stack, the top two
   * are combined so many times. It is empty if the blocks are copied.
   */
  final int[] merges;

  /** Whether it posts what it has read, in place of a block of its own. */
  final boolean relays;

  Role(int[] readers, int[] sources, int[] merges, boolean relays) {
    this.readers = readers;
    this.sources = sources;
    this.merges = merges;
    this.relays = relays;
  }

  static Role copying(int[] readers, int[] sources) {
    return new Role(readers, sources, NOBODY, false);
  }

  /** A node of a tree, which passes on what it gets. */
  static Role relaying(int[] readers, int[] sources) {
    return new Role(readers, sources, NOBODY, sources.length > 0);
  }

  /** The same node of a tree, with the data going the other way. */
  Role reversed() {
    return relaying(/* readers= */ sources, /* sources= */ readers);
  }

  /** So many members, around the ring from {@code first}. */
  static int[] around(int first, int count, int members) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = (first + i) % members;
    }
    return numbers;
  }
}
