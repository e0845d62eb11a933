package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ways to make a communicator. The caller holds the progress lock, and has checked the
 * arguments.
 */
public final class CommunicatorCreation {
  /** How the local leader of a new intercommunicator reaches the remote one. */
  public record Bridge(Communicator communicator, int remoteLeader, int tag) {}

  private final Rank rank;
  private final Messenger messenger;
  private final Progress progress;
  private final CreationAbort creationAbort;

  public CommunicatorCreation(Rank rank, CreationAbort creationAbort) {
    this.creationAbort = creationAbort;
    this.rank = rank;
    this.messenger = rank.messenger();
    this.progress = rank.progress();
  }

  /** Starts making a copy, which {@code whenMade} gets just before the operation is done. */
  public Operation duplicate(Membership parent, Consumer<Membership> whenMade) {
    return start(
        parent,
        0,
        0,
        all -> whenMade.accept(Membership.of(rank, all.mine, all.local(), all.remote())));
  }

  /**
   * The ranks of one colour in order of key. Null for a negative colour, or one that the remote
   * group lacks.
   */
  public @Nullable Membership split(Membership parent, int color, int key) {
    ContextIdExchange all = exchange(parent, color, key);
    List<ContextIds> remote = withColor(all.remote(), color);
    if (color < 0 || (parent.isInter() && remote.isEmpty())) {
      return null;
    }
    return Membership.of(rank, all.mine, withColor(all.local(), color), remote);
  }

  /** Both groups of an intercommunicator as one, the group that is not {@code high} first. */
  public Membership merge(Membership parent, boolean high) {
    ContextIdExchange all = exchange(parent, high ? 1 : 0, 0);
    List<ContextIds> local = all.local();
    List<ContextIds> remote = all.remote();
    int order = Integer.compare(local.getFirst().color(), remote.getFirst().color());
    boolean localFirst = order == 0 ? parent.isFirstGroup() : order < 0;
    List<ContextIds> both = new ArrayList<>(localFirst ? local : remote);
    both.addAll(localFirst ? remote : local);
    return Membership.of(rank, all.mine, both, List.of());
  }

  /** The parent's {@code ranks}, which include this one. Only they take part. */
  public Membership subset(Membership parent, int[] ranks, int tag) {
    ContextIds mine = ContextIds.allocate(messenger, parent.self(), 0, 0);
    return Membership.of(rank, mine, gather(parent.setup(), ranks, tag, mine), List.of());
  }

  /** The context ids of some of {@code setup}'s ranks, which include this one. */
  List<ContextIds> gather(Communicator setup, int[] ranks, int tag, ContextIds mine) {
    int me = 0;
    while (ranks[me] != setup.rank()) {
      me++;
    }
    // Bruck's allgather: each round doubles the context ids held, which start at this rank's own.
    int size = ranks.length;
    int[] held = new int[size * ContextIds.INTS];
    System.arraycopy(mine.encode(), 0, held, 0, ContextIds.INTS);
    MpiFailure failure = null;
    for (int count = 1; count < size; count *= 2) {
      long memberBytes = (long) ContextIds.INTS * Integer.BYTES;
      long bytes = Math.min(count, size - count) * memberBytes;
      Region out = Region.of(held).slice(0, bytes);
      Region in = Region.of(held).slice(count * memberBytes, bytes);
      int to = ranks[Math.floorMod(me - count, size)];
      try {
        sendReceive(setup, failure == null ? out : null, to, in, ranks[(me + count) % size], tag);
      } catch (MpiFailure e) {
        // The later rounds still run, so that no member waits for this one.
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      if (Membership.reachesBeyond(setup, rank.bootstrap().size())) {
        creationAbort.abort(
            mine.main(),
            IntStream.of(ranks).map(setup::peerOf).filter(peer -> peer != mine.peer()).toArray());
      }
      throw failure;
    }
    int[] peers = new int[size];
    for (int i = 0; i < size; i++) {
      peers[i] = setup.peerOf(ranks[(me + i) % size]);
    }
    List<ContextIds> members = ContextIds.decode(held, peers);
    Collections.rotate(members, me);
    return members;
  }

  /** An intercommunicator between two groups. Only the leader has a {@code bridge}. */
  public Membership connect(Membership group, int leader, @Nullable Bridge bridge) {
    if (bridge == null) {
      return connectThrough(group, leader, null);
    }
    ContextIdExchange all;
    try {
      all = exchange(group, 0, 0);
    } catch (MpiFailure e) {
      // The other leader, and so its group, would wait for this one for ever.
      int other = bridge.remoteLeader();
      sendReceive(bridge.communicator(), null, other, Region.of(new int[1]), other, bridge.tag());
      throw e;
    }
    return connectThrough(group, leader, ours -> exchangeOver(bridge, ours), all);
  }

  /**
   * The same for leaders that exchange bytes by other means, such as a socket. An {@link
   * MpiFailure} that {@code leaderExchange} throws is thrown on every rank of the group.
   */
  public Membership connectThrough(
      Membership group, int leader, @Nullable UnaryOperator<byte[]> leaderExchange) {
    return connectThrough(group, leader, leaderExchange, exchange(group, 0, 0));
  }

  private Membership connectThrough(
      Membership group,
      int leader,
      @Nullable UnaryOperator<byte[]> leaderExchange,
      ContextIdExchange all) {
    List<ContextIds> local = all.local();
    List<ContextIds> remote =
        new IntercommCreation(rank, group, leader, leaderExchange, this::finish)
            .exchangeContextIds(all.encodedLocal());
    Set<Integer> here = local.stream().map(ContextIds::peer).collect(Collectors.toSet());
    if (remote.stream().anyMatch(ids -> here.contains(ids.peer()))) {
      throw new MpiFailure(ErrorClass.COMM, "the groups of an intercommunicator must not overlap");
    }
    return Membership.of(rank, all.mine, local, remote);
  }

  private byte[] exchangeOver(Bridge bridge, byte[] ours) {
    Communicator over = bridge.communicator();
    int other = bridge.remoteLeader();
    int[] length = {0};
    sendReceive(
        over, Region.of(new int[] {ours.length}), other, Region.of(length), other, bridge.tag());
    byte[] theirs = new byte[length[0]];
    sendReceive(over, Region.of(ours), other, Region.of(theirs), other, bridge.tag());
    return theirs;
  }

  /** With no {@code out}, the other side learns that a process has failed. */
  private void sendReceive(
      Communicator over, @Nullable Region out, int to, Region in, int from, int tag) {
    Operation receive = messenger.receive(in, over, from, tag);
    try {
      finish(out == null ? messenger.sendError(over, to, tag) : messenger.send(out, over, to, tag));
    } finally {
      finish(receive);
    }
  }

  private ContextIdExchange exchange(Membership parent, int color, int key) {
    ContextIdExchange exchange = start(parent, color, key, all -> {});
    finish(exchange);
    return exchange;
  }

  private ContextIdExchange start(
      Membership parent, int color, int key, Consumer<ContextIdExchange> whenGathered) {
    ContextIdExchange exchange =
        new ContextIdExchange(messenger, creationAbort, parent, color, key, whenGathered);
    progress.add(exchange);
    return exchange;
  }

  /** Waits for an operation, releases it, and throws its failure. */
  private void finish(Operation operation) {
    progress.await(operation);
    MpiFailure failure = operation.failure();
    operation.release();
    if (failure != null) {
      throw failure;
    }
  }

  /** The sort is stable, so equal keys keep the parent's order. */
  private static List<ContextIds> withColor(List<ContextIds> members, int color) {
    return members.stream()
        .filter(ids -> ids.color() == color)
        .sorted(Comparator.comparingInt(ContextIds::key))
        .toList();
  }
}
