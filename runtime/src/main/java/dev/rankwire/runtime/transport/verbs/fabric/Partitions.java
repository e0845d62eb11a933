package dev.rankwire.runtime.transport.verbs.fabric;

/** Chooses an InfiniBand port's partition. */
public final class Partitions {
  private static final int FULL_MEMBER = 0x8000;

  private Partitions() {}

  /**
   * The index of the first key that makes the port a full member, and otherwise 0, which is RoCE's
   * only one. Two limited members cannot talk, and where a fabric has partitions, the first key is
   * often that of a limited member of the default one.
   */
  public static int indexFor(Host host, Port port) {
    String keys = port.folder() + "pkeys/";
    for (int index = 0; ; index++) {
      String text = host.read(keys + index);
      if (text.isEmpty()) {
        return 0;
      }
      if (Integer.decode(text) > FULL_MEMBER) {
        return index;
      }
    }
  }
}
