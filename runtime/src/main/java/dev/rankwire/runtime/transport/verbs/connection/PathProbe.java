package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.DatagramAddress;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.ReceiveRequest;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.CloseStack;
import dev.rankwire.runtime.transport.verbs.rail.DatagramEndpoint;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries one path with every operation that the transport uses: a write of a full packet, a read of
 * it, an inline send, and atomics and datagrams if both ends have them. It has queues and memory of
 * its own, so any thread can run it, and the peer's program need not take part.
 *
 * <p>Both ends {@link #connect}, then {@link #start} and {@link #awaitRequests}, then {@link
 * #tryDatagram}, and then {@link #awaitArrivals}. Once it has failed, none of those waits.
 */
public final class PathProbe implements AutoCloseable {
  /**
   * What the other end must know.
   *
   * @param datagramPair the number of the queue pair for datagrams, or 0 if they are not tried
   */
  public record Address(
      QueuePair.Address pair, int datagramPair, long memory, int key, boolean atomics) {
    static final int BYTES = 4 * Integer.BYTES + Long.BYTES + 1;

    static Address decode(ByteBuffer in) {
      return new Address(
          new QueuePair.Address(in.getInt(), in.getInt()),
          in.getInt(),
          in.getLong(),
          in.getInt(),
          in.get() != 0);
    }

    void encode(ByteBuffer out) {
      out.putInt(pair.number()).putInt(pair.firstPsn()).putInt(datagramPair);
      out.putLong(memory).putInt(key).put((byte) (atomics ? 1 : 0));
    }
  }

  /** What completes. Its index is the id of its work request. */
  private enum Step {
    WRITE("write"),
    READ("read"),
    ADD("fetch-and-add"),
    SWAP("compare-and-swap"),
    SEND("send"),
    DATAGRAM("datagram"),
    RECEIVE("receive"),
    DATAGRAM_RECEIVE("datagram receive");

    final String label;

    Step(String label) {
      this.label = label;
    }
  }

  private static final List<Step> STEPS = List.of(Step.values());

  private static final int QUEUE_KEY = 1;
  private static final int MESSAGE_BYTES = 32;

  // Offsets in the probe's memory.
  private static final int OUTGOING = 0;
  private static final int WRITTEN = Rail.MAX_MTU;
  private static final int READ_BACK = 2 * Rail.MAX_MTU;
  private static final int COUNTER = 3 * Rail.MAX_MTU;
  private static final int FETCHED = COUNTER + Long.BYTES;
  private static final int RECEIVED = FETCHED + 2 * Long.BYTES;
  private static final int DATAGRAM_HEADER = RECEIVED + MESSAGE_BYTES;
  private static final int DATAGRAM = DATAGRAM_HEADER + DatagramEndpoint.GLOBAL_HEADER_BYTES;

  private static final long ACK_TIMEOUT_UNIT_NANOS = 4096;
  private static final int TRIES = 7;
  private static final Duration SLACK = Duration.ofSeconds(5);

  private final RailPath path;
  private final Device device;
  private final BooleanSupplier wanted;
  private final CloseStack resources = new CloseStack();
  private final MemoryRegion memory;
  private final CompletionQueue completions;
  private final QueuePair queuePair;
  private final @Nullable QueuePair datagramPair;
  private final Set<Step> pending = EnumSet.noneOf(Step.class);
  private @Nullable DatagramAddress datagramAddress;
  private @Nullable Backoff datagramTries;
  private boolean atomics;
  private @Nullable String failure;
  private String ownFailure = "";

  /** {@code wanted} turns false if the link closes, which ends every wait. */
  public PathProbe(RailPath path, boolean datagrams, BooleanSupplier wanted) {
    Rail rail = path.rail();
    this.path = path;
    this.device = rail.device;
    this.wanted = wanted;
    try (Arena arena = Arena.ofConfined()) {
      MemoryRegion.Access access =
          rail.limits.atomics()
              ? MemoryRegion.Access.PEERS_WRITE_AND_ATOMICS
              : MemoryRegion.Access.PEERS_WRITE;
      memory = resources.add(MemoryRegion.allocate(device, DATAGRAM + MESSAGE_BYTES, access));
      completions = resources.add(new CompletionQueue(device, STEPS.size()));
      SharedReceiveQueue shared =
          rail.sharesReceives() ? resources.add(new SharedReceiveQueue(device, 1)) : null;
      QueuePair.InitAttributes init = rail.initAttributes(STEPS.size(), 1, true);
      queuePair = resources.add(QueuePair.reliable(device, completions, shared, init));
      expect(
          Step.RECEIVE,
          shared == null ? queuePair.newReceiveRequest(arena) : shared.newReceiveRequest(arena),
          RECEIVED,
          MESSAGE_BYTES);
      datagramPair = datagrams ? QueuePair.datagram(device, completions, init, QUEUE_KEY) : null;
      if (datagramPair != null) {
        expect(
            Step.DATAGRAM_RECEIVE,
            resources.add(datagramPair).newReceiveRequest(arena),
            DATAGRAM_HEADER,
            DatagramEndpoint.GLOBAL_HEADER_BYTES + MESSAGE_BYTES);
      }
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
    byte[] pattern = new byte[Rail.MAX_MTU];
    ThreadLocalRandom.current().nextBytes(pattern);
    bytesAt(OUTGOING, pattern.length).copyFrom(MemorySegment.ofArray(pattern));
  }

  /**
   * Tries a rail through a probe that is connected to itself.
   *
   * @return why it does not work, or null if it does
   */
  public static @Nullable String loopBack(RailPath path, boolean datagrams) {
    try (PathProbe probe = new PathProbe(path, datagrams, () -> true)) {
      probe.connect(probe.address());
      probe.start(probe.address());
      probe.awaitRequests();
      boolean again = datagrams;
      while (again) {
        again = probe.tryDatagram();
      }
      probe.awaitArrivals();
      return probe.failure;
    }
  }

  Address address() {
    return new Address(
        queuePair.address(),
        datagramPair == null ? 0 : datagramPair.address().number(),
        memory.address(),
        memory.remoteKey(),
        path.rail().limits.atomics());
  }

  /** Why the path does not work, or null while nothing says so. */
  @Nullable String failure() {
    return failure;
  }

  /** The part of that which this end has seen for itself, or the empty text. */
  String ownFailure() {
    return ownFailure;
  }

  /** Both causes are kept, since a failure at one end makes the other time out. */
  void failAtPeer(String cause) {
    failure = (ownFailure.isEmpty() ? "" : ownFailure + ", and ") + "on the way back, " + cause;
  }

  /** A neighbour has as long to answer as a packet has to be acknowledged. */
  void connect(Address peer) {
    Backoff tries = new Backoff(retryTime(), wanted);
    try {
      tries.whileUnresolved(() -> queuePair.connect(peer.pair, path.connectionAttributes()));
      if (datagramPair != null) {
        tries.whileUnresolved(
            () ->
                datagramAddress =
                    new DatagramAddress(
                        device, path.addressVector(), peer.datagramPair, QUEUE_KEY));
      }
    } catch (VerbsException e) {
      fail(e.toString());
    }
  }

  void start(Address peer) {
    if (failure != null) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      SendRequest request = new SendRequest(device, arena);
      request.write(peer.memory + WRITTEN, peer.key);
      post(request, Step.WRITE, queuePair, OUTGOING, path.mtu());
      request.read(peer.memory + WRITTEN, peer.key);
      post(request, Step.READ, queuePair, READ_BACK, path.mtu());
      atomics = peer.atomics && path.rail().limits.atomics();
      if (atomics) {
        request.fetchAndAdd(peer.memory + COUNTER, peer.key, 1);
        post(request, Step.ADD, queuePair, FETCHED, Long.BYTES);
        request.compareAndSwap(peer.memory + COUNTER, peer.key, 1, 2);
        post(request, Step.SWAP, queuePair, FETCHED + Long.BYTES, Long.BYTES);
      }
      request.send();
      post(request, Step.SEND, queuePair, OUTGOING, MESSAGE_BYTES);
    } catch (VerbsException e) {
      fail(e.toString());
    }
  }

  /** A device's timer may run 1.5 times as long as it was set to. */
  void awaitRequests() {
    await(EnumSet.range(Step.WRITE, Step.SEND), retryTime().multipliedBy(3).dividedBy(2));
    compare(Step.READ, OUTGOING, READ_BACK, path.mtu());
    if (atomics && NativeMemory.getLong(memory.address() + FETCHED + Long.BYTES) != 1) {
      fail("an atomic operation fetched a wrong value");
    }
  }

  /**
   * Sends one datagram, and says whether this end still waits for the peer's. No device repeats a
   * datagram, so both ends call this until neither waits.
   */
  boolean tryDatagram() {
    if (failure != null || datagramPair == null || datagramAddress == null) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      SendRequest request = new SendRequest(device, arena);
      request.sendTo(datagramAddress);
      post(request, Step.DATAGRAM, datagramPair, OUTGOING, MESSAGE_BYTES);
    } catch (VerbsException e) {
      fail(e.toString());
    }
    await(EnumSet.of(Step.DATAGRAM), Duration.ZERO);
    if (datagramTries == null) {
      datagramTries = new Backoff(retryTime(), wanted);
    }
    if (pending.contains(Step.DATAGRAM_RECEIVE) && !datagramTries.awaitNext()) {
      fail(Step.DATAGRAM.label + ": no answer");
    }
    return failure == null && pending.contains(Step.DATAGRAM_RECEIVE);
  }

  /** Only once the peer's requests have completed. Its messages repeat the start of its write. */
  void awaitArrivals() {
    await(EnumSet.allOf(Step.class), Duration.ZERO);
    compare(Step.SEND, WRITTEN, RECEIVED, MESSAGE_BYTES);
    if (datagramPair != null) {
      compare(Step.DATAGRAM, WRITTEN, DATAGRAM, MESSAGE_BYTES);
    }
  }

  @Override
  public void close() {
    resources.close();
    if (datagramAddress != null) {
      datagramAddress.close();
    }
  }

  private void fail(String cause) {
    if (failure == null) {
      failure = cause;
      ownFailure = cause;
    }
  }

  private Duration retryTime() {
    return Duration.ofNanos(
        TRIES * (ACK_TIMEOUT_UNIT_NANOS << path.connectionAttributes().ackTimeout()));
  }

  private void expect(Step step, ReceiveRequest request, int offset, int bytes) {
    request.post(STEPS.indexOf(step), memory.address() + offset, bytes, memory.localKey());
    pending.add(step);
  }

  private void post(SendRequest request, Step step, QueuePair pair, int offset, int bytes) {
    boolean inline = offset == OUTGOING && bytes <= pair.inlineBytes();
    request.local(memory.address() + offset, bytes, memory.localKey());
    request.post(pair, STEPS.indexOf(step), true, inline);
    pending.add(step);
  }

  private void await(Set<Step> steps, Duration patience) {
    Backoff tries = new Backoff(patience.plus(SLACK), wanted);
    for (steps.retainAll(pending); failure == null && !steps.isEmpty(); steps.retainAll(pending)) {
      if (completions.fetch() && completions.next()) {
        Step step = STEPS.get((int) completions.requestId());
        pending.remove(step);
        if (completions.status() != CompletionQueue.SUCCESS) {
          fail(step.label + ": " + completions.describeStatus());
        }
      } else if (!tries.awaitNext()) {
        fail(steps.iterator().next().label + ": no answer");
      }
    }
  }

  private void compare(Step step, int expected, int actual, int bytes) {
    if (bytesAt(expected, bytes).mismatch(bytesAt(actual, bytes)) >= 0) {
      fail(step.label + ": the data arrived changed");
    }
  }

  private MemorySegment bytesAt(int offset, int bytes) {
    return NativeMemory.ALL.asSlice(memory.address() + offset, bytes);
  }
}
