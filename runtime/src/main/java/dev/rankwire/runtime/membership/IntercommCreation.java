package dev.rankwire.runtime.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.collective.schedule.Schedule;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.rank.RemoteGroupTransports;
import dev.rankwire.runtime.transport.EndpointAddress;
import dev.rankwire.runtime.transport.TransportException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Two groups learn each other's cards through their leaders. Only here do processes of different
 * process groups come together, and every member meets every other, so any communicator that is
 * derived later needs no further introduction. What fails on one rank fails on all.
 */
final class IntercommCreation {
  /** In place of a process group's name, for members that come from several. */
  private static final long MIXED = 0;

  private static final int NO_ERROR = -1;

  private final Rank rank;
  private final Membership group;
  private final int leader;
  private final @Nullable UnaryOperator<byte[]> line;
  private final Consumer<Operation> finish;

  /**
   * @param line the leader's way to trade bytes with the other leader; null on other ranks
   * @param finish waits for an operation and releases it
   */
  IntercommCreation(
      Rank rank,
      Membership group,
      int leader,
      @Nullable UnaryOperator<byte[]> line,
      Consumer<Operation> finish) {
    this.rank = rank;
    this.group = group;
    this.leader = leader;
    this.line = line;
    this.finish = finish;
  }

  /** The other group's cards, with this rank's numbers for its members. */
  List<ContextIds> trade(int[] localCards) {
    long home = group.spansGroups() ? MIXED : rank.groupName();
    ByteBuffer ours = ByteBuffer.allocate(Long.BYTES + localCards.length * Integer.BYTES);
    ours.putLong(home).asIntBuffer().put(localCards);
    ByteBuffer theirs = ByteBuffer.wrap(relay(ours.array()));
    int members = (theirs.capacity() - Long.BYTES) / Integer.BYTES / ContextIds.INTS;
    if (members < 1) {
      throw malformed();
    }
    boolean atHome = theirs.getLong() == home && home != MIXED;
    int[] cards = new int[members * ContextIds.INTS];
    theirs.asIntBuffer().get(cards);
    return atHome ? ContextIds.decode(cards) : ContextIds.decode(cards, introduce(members));
  }

  private int[] introduce(int members) {
    RemoteGroupTransports transports = rank.remoteGroupTransports();
    byte[] ours = new byte[group.localSize() * EndpointAddress.BYTES];
    run(
        group
            .collectives()
            .allgather(Region.of(transports.ownAddress().encode()), Region.of(ours)));
    byte[] theirs = relay(ours);
    if (theirs.length != (long) members * EndpointAddress.BYTES) {
      throw malformed();
    }
    int[] peers = new int[members];
    MpiFailure obstacle = null;
    try {
      for (int member = 0; member < group.localSize(); member++) {
        transports.addPeer(EndpointAddress.decode(ours, member));
      }
      Arrays.setAll(peers, member -> transports.addPeer(EndpointAddress.decode(theirs, member)));
    } catch (TransportException e) {
      obstacle = new MpiFailure(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
    } catch (MpiFailure e) {
      obstacle = e;
    }
    agree(obstacle);
    return peers;
  }

  /** Also a barrier of both groups, so that no rank is called by one that it has yet to meet. */
  private void agree(@Nullable MpiFailure obstacle) {
    byte[] objections = new byte[group.localSize()];
    byte[] own = {(byte) (obstacle == null ? 0 : 1)};
    run(group.collectives().allgather(Region.of(own), Region.of(objections)));
    int objector = 0;
    while (objector < objections.length && objections[objector] == 0) {
      objector++;
    }
    byte[] ours = encode(null, new byte[0]);
    if (objector < objections.length) {
      ours = broadcast(encode(obstacle, new byte[0]), objector);
    }
    byte[] theirs = relay(ours);
    decode(ours);
    decode(theirs);
  }

  /** The leaders trade, and each tells its group what it got or why it got nothing. */
  private byte[] relay(byte[] ours) {
    return decode(broadcast(line == null ? ours : outcomeOf(() -> line.apply(ours)), leader));
  }

  private static byte[] outcomeOf(Supplier<byte[]> trade) {
    try {
      return encode(null, trade.get());
    } catch (MpiFailure e) {
      return encode(e, new byte[0]);
    }
  }

  private byte[] broadcast(byte[] bytesAtRoot, int root) {
    int[] length = {bytesAtRoot.length};
    run(group.collectives().broadcast(Region.of(length), root));
    byte[] bytes = group.communicator().rank() == root ? bytesAtRoot : new byte[length[0]];
    run(group.collectives().broadcast(Region.of(bytes), root));
    return bytes;
  }

  private void run(Schedule schedule) {
    schedule.start();
    finish.accept(schedule);
  }

  @SuppressWarnings("EnumOrdinal") // Ranks that can talk to each other have one version.
  private static byte[] encode(@Nullable MpiFailure failure, byte[] result) {
    byte[] body = failure == null ? result : String.valueOf(failure.getMessage()).getBytes(UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + body.length)
        .putInt(failure == null ? NO_ERROR : failure.errorClass().ordinal())
        .put(body)
        .array();
  }

  @SuppressWarnings("EnumOrdinal")
  private static byte[] decode(byte[] outcome) {
    int error = outcome.length < Integer.BYTES ? -2 : ByteBuffer.wrap(outcome).getInt();
    if (error < NO_ERROR || error >= ErrorClass.values().length) {
      throw malformed();
    }
    byte[] body = Arrays.copyOfRange(outcome, Integer.BYTES, outcome.length);
    if (error != NO_ERROR) {
      throw new MpiFailure(ErrorClass.values()[error], new String(body, UTF_8));
    }
    return body;
  }

  private static MpiFailure malformed() {
    return new MpiFailure(
        ErrorClass.OTHER, "the other leader sent something other than a description of its group");
  }
}
