package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.messaging.Messenger;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank tells the others when they make a communicator: its colour and key, and the three
 * contexts in which it will receive. Only an intercommunicator uses {@code local}. A fourth, for
 * partitioned communication, follows them.
 */
record ContextIds(int peer, int color, int key, int main, int setup, int local) {
  static final int INTS = 6;

  static ContextIds allocate(Messenger messenger, int peer, int color, int key) {
    ContextIds ids =
        new ContextIds(
            peer,
            color,
            key,
            messenger.newContext(),
            messenger.newContext(),
            messenger.newContext());
    int _ = messenger.newContext();
    return ids;
  }

  int[] encode() {
    return new int[] {peer, color, key, main, setup, local};
  }

  static List<ContextIds> decode(int[] ints) {
    List<ContextIds> members = new ArrayList<>();
    for (int i = 0; i < ints.length; i += INTS) {
      members.add(
          new ContextIds(ints[i], ints[i + 1], ints[i + 2], ints[i + 3], ints[i + 4], ints[i + 5]));
    }
    return members;
  }

  /** For processes of other groups, whose peer numbers this rank must replace with its own. */
  static List<ContextIds> decode(int[] ints, int[] peers) {
    int[] renumbered = ints.clone();
    for (int i = 0; i < peers.length; i++) {
      renumbered[i * INTS] = peers[i];
    }
    return decode(renumbered);
  }
}
