package dev.rankwire.runtime.recovery;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What some members bring to an agreement, merged. Merging twice changes nothing, so a member may
 * send its ballot again when the one that it first told has died. Members are a roster's indexes.
 */
final class Ballot {
  /** For each of a roster's two groups, the bitwise AND of its members' flags. */
  private final int[] flags = {-1, -1};

  /** Those that any member knows to be dead. */
  private final BitSet dead = new BitSet();

  /** Those whose death every member has acknowledged. */
  private final BitSet acknowledged = new BitSet();

  /** The contexts that each member offers, when the agreement is to make a communicator. */
  private final SortedMap<Integer, int[]> offers = new TreeMap<>();

  private Ballot() {}

  /** One member's. */
  Ballot(int group, int flag, BitSet acknowledged) {
    flags[group] = flag;
    this.acknowledged.or(acknowledged);
  }

  void offer(int member, int[] contexts) {
    offers.put(member, contexts);
  }

  void addDead(BitSet members) {
    dead.or(members);
  }

  void merge(Ballot other) {
    flags[0] &= other.flags[0];
    flags[1] &= other.flags[1];
    dead.or(other.dead);
    acknowledged.and(other.acknowledged);
    offers.putAll(other.offers);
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

  int @Nullable [] offerOf(int member) {
    return offers.get(member);
  }

  byte[] encode() {
    int[] deadMembers = dead.stream().toArray();
    int[] acknowledgedMembers = acknowledged.stream().toArray();
    int ints = 5 + deadMembers.length + acknowledgedMembers.length;
    for (int[] offer : offers.values()) {
      ints += 2 + offer.length;
    }
    ByteBuffer out = ByteBuffer.allocate(ints * Integer.BYTES).putInt(flags[0]).putInt(flags[1]);
    putList(out, deadMembers);
    putList(out, acknowledgedMembers);
    out.putInt(offers.size());
    for (Map.Entry<Integer, int[]> offer : offers.entrySet()) {
      putList(out.putInt(offer.getKey()), offer.getValue());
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
      ballot.offers.put(in.getInt(), getList(in));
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
