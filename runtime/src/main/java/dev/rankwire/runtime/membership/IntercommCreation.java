package dev.rankwire.runtime.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.collective.Schedule;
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
 * Creates an intercommunicator: two groups exchange their context ids through their leaders. If
 * they are of different process groups, every member also gets every other's endpoint address, so a
 * communicator that is derived later needs no addresses. What fails on one rank fails on all.
 */
final class IntercommCreation {
  /** In place of a process group's name, for members that come from several. */
  private static final long MIXED = 0;

  private static final int NO_ERROR = -1;

  private final Rank rank;
  private final Membership group;
  private final int leader;
  private final @Nullable UnaryOperator<byte[]> leaderExchange;
  private final Consumer<Operation> finish;

  /**
   * @param leaderExchange exchanges bytes with the other leader; null on other ranks
   * @param finish waits for an operation and releases it
   */
  IntercommCreation(
      Rank rank,
      Membership group,
      int leader,
      @Nullable UnaryOperator<byte[]> leaderExchange,
      Consumer<Operation> finish) {
    this.rank = rank;
    this.group = group;
    this.leader = leader;
    this.leaderExchange = leaderExchange;
    this.finish = finish;
  }

  /** The other group's context ids, with this rank's peer numbers for its members. */
  List<ContextIds> exchangeContextIds(int[] localIds) {
    long processGroup = group.spansGroups() ? MIXED : rank.groupName();
    ByteBuffer ours = ByteBuffer.allocate(Long.BYTES + localIds.length * Integer.BYTES);
    ours.putLong(processGroup).asIntBuffer().put(localIds);
    ByteBuffer theirs = ByteBuffer.wrap(exchangeThroughLeaders(ours.array()));
    int members = (theirs.capacity() - Long.BYTES) / Integer.BYTES / ContextIds.INTS;
    if (members < 1) {
      throw malformed();
    }
    boolean sameProcessGroup = theirs.getLong() == processGroup && processGroup != MIXED;
    int[] ids = new int[members * ContextIds.INTS];
    theirs.asIntBuffer().get(ids);
    return sameProcessGroup
        ? ContextIds.decode(ids)
        : ContextIds.decode(ids, exchangeAddresses(members));
  }

  private int[] exchangeAddresses(int members) {
    RemoteGroupTransports transports = rank.remoteGroupTransports();
    byte[] ours = new byte[group.localSize() * EndpointAddress.BYTES];
    run(
        group
            .collectives()
            .allgather(Region.of(transports.ownAddress().encode()), Region.of(ours)));
    byte[] theirs = exchangeThroughLeaders(ours);
    if (theirs.length != (long) members * EndpointAddress.BYTES) {
      throw malformed();
    }
    int[] peers = new int[members];
    MpiFailure failure = null;
    try {
      for (int member = 0; member < group.localSize(); member++) {
        transports.addPeer(EndpointAddress.decode(ours, member));
      }
      Arrays.setAll(peers, member -> transports.addPeer(EndpointAddress.decode(theirs, member)));
    } catch (TransportException e) {
      failure = new MpiFailure(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
    } catch (MpiFailure e) {
      failure = e;
    }
    failTogether(failure);
    return peers;
  }

  /**
   * Also a barrier of both groups, so that no rank is connected to by a peer that it has yet to
   * add.
   */
  private void failTogether(@Nullable MpiFailure failure) {
    byte[] failed = new byte[group.localSize()];
    byte[] own = {(byte) (failure == null ? 0 : 1)};
    run(group.collectives().allgather(Region.of(own), Region.of(failed)));
    int firstFailed = 0;
    while (firstFailed < failed.length && failed[firstFailed] == 0) {
      firstFailed++;
    }
    byte[] ours = encode(null, new byte[0]);
    if (firstFailed < failed.length) {
      ours = broadcast(encode(failure, new byte[0]), firstFailed);
    }
    byte[] theirs = exchangeThroughLeaders(ours);
    decode(ours);
    decode(theirs);
  }

  /** The leaders exchange bytes, and each tells its group what it got or why it got nothing. */
  private byte[] exchangeThroughLeaders(byte[] ours) {
    return decode(
        broadcast(
            leaderExchange == null ? ours : outcomeOf(() -> leaderExchange.apply(ours)), leader));
  }

  private static byte[] outcomeOf(Supplier<byte[]> step) {
    try {
      return encode(null, step.get());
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
