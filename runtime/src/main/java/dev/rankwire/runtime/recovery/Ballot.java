package dev.rankwire.runtime.recovery;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The contributions of some members to an agreement, merged. Merging twice changes nothing, so a
 * member may send its ballot again when its parent has died. Members are indexes in a {@link
 * MemberList}.
 */
final class Ballot {
  /** For each of the two groups, the bitwise AND of its members' flags. */
  private final int[] flags = {-1, -1};

  /** Those that any member knows to be dead. */
  private final BitSet dead = new BitSet();

  /** Those whose death every member has acknowledged. */
  private final BitSet acknowledged = new BitSet();

  /** Each member's new context ids, when the agreement is to make a communicator. */
  private final SortedMap<Integer, int[]> contextIds = new TreeMap<>();

  private Ballot() {}

  /** One member's. */
  Ballot(int group, int flag, BitSet acknowledged) {
    flags[group] = flag;
    this.acknowledged.or(acknowledged);
  }

  void addContextIds(int member, int[] contexts) {
    contextIds.put(member, contexts);
  }

  void addDead(BitSet members) {
    dead.or(members);
  }

  void merge(Ballot other) {
    flags[0] &= other.flags[0];
    flags[1] &= other.flags[1];
    dead.or(other.dead);
    acknowledged.and(other.acknowledged);
    contextIds.putAll(other.contextIds);
  }

  int flagOf(int group) {
    return flags[group];
  }

  BitSet dead() {
    return (BitSet) dead.clone();
  }

  BitSet unacknowledged() {
    BitSet rest = dead();
    rest.andNot(acknowledged);
    return rest;
  }

  int @Nullable [] contextIdsOf(int member) {
    return contextIds.get(member);
  }

  byte[] encode() {
    int[] deadMembers = dead.stream().toArray();
    int[] acknowledgedMembers = acknowledged.stream().toArray();
    int ints = 5 + deadMembers.length + acknowledgedMembers.length;
    for (int[] ids : contextIds.values()) {
      ints += 2 + ids.length;
    }
    ByteBuffer out = ByteBuffer.allocate(ints * Integer.BYTES).putInt(flags[0]).putInt(flags[1]);
    putList(out, deadMembers);
    putList(out, acknowledgedMembers);
    out.putInt(contextIds.size());
    for (Map.Entry<Integer, int[]> ids : contextIds.entrySet()) {
      putList(out.putInt(ids.getKey()), ids.getValue());
    }
    return out.array();
  }

  static Ballot decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Ballot ballot = new Ballot();
    ballot.flags[0] = in.getInt();
    ballot.flags[1] = in.getInt();
    for (int member : getList(in)) {
      ballot.dead.set(member);
    }
    for (int member : getList(in)) {
      ballot.acknowledged.set(member);
    }
    for (int left = in.getInt(); left > 0; left--) {
      ballot.contextIds.put(in.getInt(), getList(in));
    }
    return ballot;
  }

  private static void putList(ByteBuffer out, int[] values) {
    out.putInt(values.length);
    for (int value : values) {
      out.putInt(value);
    }
  }

  private static int[] getList(ByteBuffer in) {
    int[] values = new int[in.getInt()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.getInt();
    }
    return values;
  }
}
