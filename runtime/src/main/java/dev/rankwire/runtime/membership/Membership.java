package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.collective.Collectives;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.partitioned.PartitionedChannel;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Event;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator as one of its ranks holds it: its groups, its contexts and its collectives. */
public final class Membership {
  private static final int PARTITIONED_OFFSET = 3 * Messenger.CONTEXT_STRIDE;

  private final Communicator communicator;

  /** The local group once more, for exchanges that must not match the program's own messages. */
  private final Communicator setup;

  private final Communicator ownGroup;
  private final Collectives collectives;
  private final Collectives localCollectives;
  private final boolean spansGroups;
  private final boolean firstGroup;

  /** How far each member's context for partitioned communication is from that of its messages. */
  private final int partitionedOffset;

  private @Nullable PartitionedChannel partitioned;

  private Membership(
      Rank rank,
      Communicator communicator,
      Communicator setup,
      Communicator ownGroup,
      int partitionedOffset) {
    this.partitionedOffset = partitionedOffset;
    this.ownGroup = ownGroup;
    this.communicator = communicator;
    this.setup = setup;
    firstGroup = !rank.isBefore(communicator.peerOf(0), setup.peerOf(0));
    int groupSize = rank.bootstrap().size();
    spansGroups = reachesBeyond(setup, groupSize) || reachesBeyond(communicator, groupSize);
    collectives = new Collectives(rank, communicator);
    localCollectives = isInter() ? new Collectives(rank, setup) : collectives;
  }

  /** For the communicators that exist from the start. Every rank must call it in the same order. */
  public static Membership predefined(Rank rank, Communicator communicator) {
    Messenger messenger = rank.messenger();
    int[] peers = peersOf(communicator);
    int context = messenger.newContext();
    int[] contexts = new int[peers.length];
    Arrays.fill(contexts, context);
    Communicator setup =
        new Communicator(
            communicator.rank(), context, peers, contexts, messenger.podsOf(peers), null);
    return new Membership(
        rank, communicator, setup, communicator, messenger.newContext() - communicator.context());
  }

  /** {@code remote} is empty for an intracommunicator. */
  static Membership of(
      Rank process, ContextIds mine, List<ContextIds> local, List<ContextIds> remote) {
    Messenger messenger = process.messenger();
    int rank = local.indexOf(mine);
    process.registry().events().raise(Event.COMMUNICATOR_CREATED, rank, local.size());
    Communicator inner =
        remote.isEmpty() ? null : over(messenger, rank, mine, local, ContextIds::local, null);
    Communicator own = over(messenger, rank, mine, local, ContextIds::main, null);
    return new Membership(
        process,
        remote.isEmpty() ? own : over(messenger, rank, mine, remote, ContextIds::main, inner),
        over(messenger, rank, mine, local, ContextIds::setup, null),
        own,
        PARTITIONED_OFFSET);
  }

  /** All contexts of a communicator that was or will be made, given that of its messages. */
  public static int[] contextsAround(int main) {
    // ContextIds allocates the four one after another.
    return new int[] {
      main,
      main + Messenger.CONTEXT_STRIDE,
      main + 2 * Messenger.CONTEXT_STRIDE,
      main + PARTITIONED_OFFSET
    };
  }

  private static Communicator over(
      Messenger messenger,
      int rank,
      ContextIds mine,
      List<ContextIds> members,
      ToIntFunction<ContextIds> context,
      @Nullable Communicator inner) {
    int[] peers = new int[members.size()];
    int[] contexts = new int[peers.length];
    for (int i = 0; i < peers.length; i++) {
      peers[i] = members.get(i).peer();
      contexts[i] = context.applyAsInt(members.get(i));
    }
    return new Communicator(
        rank, context.applyAsInt(mine), peers, contexts, messenger.podsOf(peers), inner);
  }

  public Communicator communicator() {
    return communicator;
  }

  public Collectives collectives() {
    return collectives;
  }

  /** It needs the progress lock. */
  public PartitionedChannel partitioned(Rank rank) {
    if (partitioned == null) {
      int[] peers = peersOf(communicator);
      int[] contexts = new int[peers.length];
      Arrays.setAll(contexts, member -> communicator.contextOf(member) + partitionedOffset);
      Messenger messenger = rank.messenger();
      int own = communicator.context() + partitionedOffset;
      partitioned =
          new PartitionedChannel(
              messenger,
              rank.progress(),
              new Communicator(
                  communicator.rank(), own, peers, contexts, messenger.podsOf(peers), null));
    }
    return partitioned;
  }

  /** No further collective will be made. Those that exist still work. */
  public void free() {
    collectives.free();
    localCollectives.free();
  }

  public boolean isInter() {
    return communicator.local() != null;
  }

  /** The local group, with the contexts in which its members get the program's messages. */
  public Communicator ownGroup() {
    return ownGroup;
  }

  /** True for exactly one of an intercommunicator's groups, and for an intracommunicator. */
  public boolean isFirstGroup() {
    return firstGroup;
  }

  /** Every context in which this rank receives for the communicator. */
  public int[] contexts() {
    Communicator inner = Objects.requireNonNullElse(communicator.local(), communicator);
    return new int[] {
      communicator.context(),
      setup.context(),
      inner.context(),
      communicator.context() + partitionedOffset
    };
  }

  public int localSize() {
    return setup.size();
  }

  /** This rank's number as a peer. */
  public int self() {
    return setup.peerOf(setup.rank());
  }

  /** Names this rank's pod in the same way on all members: by the first of them that is in it. */
  public int pod() {
    int first = 0;
    while (setup.podOf(first) != setup.podOf(setup.rank())) {
      first++;
    }
    return first;
  }

  /** Whether any member, local or remote, is of another process group than this rank. */
  public boolean spansGroups() {
    return spansGroups;
  }

  public int[] localPeers() {
    return peersOf(setup);
  }

  /** The peers that messages go to: the local ones, in an intracommunicator. */
  public int[] remotePeers() {
    return peersOf(communicator);
  }

  /** Every member, of both groups if there are two. */
  public IntStream peers() {
    IntStream local = Arrays.stream(localPeers());
    return isInter() ? IntStream.concat(local, Arrays.stream(remotePeers())) : local;
  }

  Communicator setup() {
    return setup;
  }

  Collectives localCollectives() {
    return localCollectives;
  }

  static boolean reachesBeyond(Communicator communicator, int groupSize) {
    for (int member = 0; member < communicator.size(); member++) {
      if (communicator.peerOf(member) >= groupSize) {
        return true;
      }
    }
    return false;
  }

  private static int[] peersOf(Communicator communicator) {
    int[] peers = new int[communicator.size()];
    for (int i = 0; i < peers.length; i++) {
      peers[i] = communicator.peerOf(i);
    }
    return peers;
  }
}
