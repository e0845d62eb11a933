package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.QpAttr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.QpInitAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A queue pair. Each change of state sets exactly the attributes that ibv_modify_qp(3) lists. */
public final class QueuePair implements AutoCloseable {
  /** What a queue pair is created with. {@code receives} is ignored beside a shared queue. */
  public record InitAttributes(
      int sends, int receives, int inlineBytes, int port, int partitionIndex) {}

  /**
   * What the other end of a reliable connection must know: the queue pair's number, and its first
   * packet sequence number.
   */
  public record Address(int number, int firstPsn) {}

  /**
   * What the two ends of a reliable connection have agreed.
   *
   * @param ackTimeout a packet is sent again after 4.096 microseconds times two to this power
   */
  public record ConnectionAttributes(
      AddressVector addressVector, int readsIssued, int readsServed, int ackTimeout) {}

  /** The field allows 7, but Soft-RoCE reads that as for ever, and a lost link would hang. */
  private static final byte MAX_RETRIES = 6;

  /** For receiver-not-ready, 7 means for ever: a peer that computes is not a failure. */
  private static final byte RETRY_FOR_EVER = 7;

  /** The code for 0.64 ms between those retries. */
  private static final byte RNR_TIMER = 12;

  private static final int PSN_COUNT = 1 << 24;

  final long handle;

  private final Device device;
  private final int inlineBytes;
  private final Address address;

  private QueuePair(
      Device device, CompletionQueue completions, long sharedQueue, int type, InitAttributes init) {
    this.device = device;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(QpInitAttr.BYTES, Long.BYTES);
      attributes.set(JAVA_LONG, QpInitAttr.SEND_CQ, completions.handle);
      attributes.set(JAVA_LONG, QpInitAttr.RECV_CQ, completions.handle);
      attributes.set(JAVA_LONG, QpInitAttr.SRQ, sharedQueue);
      attributes.set(JAVA_INT, QpInitAttr.MAX_SEND_WR, init.sends());
      attributes.set(JAVA_INT, QpInitAttr.MAX_SEND_SGE, 1);
      if (sharedQueue == 0) {
        attributes.set(JAVA_INT, QpInitAttr.MAX_RECV_WR, init.receives());
        attributes.set(JAVA_INT, QpInitAttr.MAX_RECV_SGE, 1);
      }
      attributes.set(JAVA_INT, QpInitAttr.MAX_INLINE_DATA, init.inlineBytes());
      attributes.set(JAVA_INT, QpInitAttr.QP_TYPE, type);
      handle = device.library.create("ibv_create_qp", device.domain, attributes.address());
      inlineBytes =
          Math.min(init.inlineBytes(), attributes.get(JAVA_INT, QpInitAttr.MAX_INLINE_DATA));
    }
    // A random start keeps late packets of an earlier queue pair with this number out.
    address =
        new Address(
            NativeMemory.getInt(handle + Structs.Qp.QP_NUM),
            ThreadLocalRandom.current().nextInt(PSN_COUNT));
  }

  /** A reliable queue pair that takes receive buffers, and sends once it is connected. */
  public static QueuePair reliable(
      Device device,
      CompletionQueue completions,
      @Nullable SharedReceiveQueue shared,
      InitAttributes init) {
    long sharedQueue = shared == null ? 0 : shared.handle;
    QueuePair pair = create(device, completions, sharedQueue, Constants.IBV_QPT_RC, init);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = initialAttributes(arena, init);
      attributes.set(
          JAVA_INT,
          QpAttr.QP_ACCESS_FLAGS,
          Constants.IBV_ACCESS_REMOTE_READ
              | Constants.IBV_ACCESS_REMOTE_WRITE
              | (device.hasAtomics() ? Constants.IBV_ACCESS_REMOTE_ATOMIC : 0));
      pair.enterInit(attributes, Constants.IBV_QP_ACCESS_FLAGS);
      return pair;
    } catch (VerbsException e) {
      pair.close();
      throw e;
    }
  }

  /** A queue pair that is ready for datagrams which carry {@code queueKey}. */
  public static QueuePair datagram(
      Device device, CompletionQueue completions, InitAttributes init, int queueKey) {
    QueuePair pair = create(device, completions, 0, Constants.IBV_QPT_UD, init);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = initialAttributes(arena, init);
      attributes.set(JAVA_INT, QpAttr.QKEY, queueKey);
      pair.enterInit(attributes, Constants.IBV_QP_QKEY);
      pair.enter(Constants.IBV_QPS_RTR, attributes, 0);
      pair.enter(Constants.IBV_QPS_RTS, attributes, Constants.IBV_QP_SQ_PSN);
      return pair;
    } catch (VerbsException e) {
      pair.close();
      throw e;
    }
  }

  /** Fails if the kernel finds no route to a RoCE peer, or no neighbour answers for it. */
  public void connect(Address peer, ConnectionAttributes connection) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(QpAttr.BYTES, Long.BYTES);
      connection.addressVector().writeTo(attributes.asSlice(QpAttr.AH_ATTR));
      int mtuCode =
          Constants.IBV_MTU_256
              + Integer.numberOfTrailingZeros(connection.addressVector().mtu() / 256);
      attributes.set(JAVA_INT, QpAttr.PATH_MTU, mtuCode);
      attributes.set(JAVA_INT, QpAttr.DEST_QP_NUM, peer.number());
      attributes.set(JAVA_INT, QpAttr.RQ_PSN, peer.firstPsn());
      attributes.set(JAVA_BYTE, QpAttr.MAX_DEST_RD_ATOMIC, (byte) connection.readsServed());
      attributes.set(JAVA_BYTE, QpAttr.MIN_RNR_TIMER, RNR_TIMER);
      enter(
          Constants.IBV_QPS_RTR,
          attributes,
          Constants.IBV_QP_AV
              | Constants.IBV_QP_PATH_MTU
              | Constants.IBV_QP_DEST_QPN
              | Constants.IBV_QP_RQ_PSN
              | Constants.IBV_QP_MAX_DEST_RD_ATOMIC
              | Constants.IBV_QP_MIN_RNR_TIMER);
      attributes.set(JAVA_INT, QpAttr.SQ_PSN, address.firstPsn());
      attributes.set(JAVA_BYTE, QpAttr.MAX_RD_ATOMIC, (byte) connection.readsIssued());
      attributes.set(JAVA_BYTE, QpAttr.TIMEOUT, (byte) connection.ackTimeout());
      attributes.set(JAVA_BYTE, QpAttr.RETRY_CNT, MAX_RETRIES);
      attributes.set(JAVA_BYTE, QpAttr.RNR_RETRY, RETRY_FOR_EVER);
      enter(
          Constants.IBV_QPS_RTS,
          attributes,
          Constants.IBV_QP_SQ_PSN
              | Constants.IBV_QP_MAX_QP_RD_ATOMIC
              | Constants.IBV_QP_TIMEOUT
              | Constants.IBV_QP_RETRY_CNT
              | Constants.IBV_QP_RNR_RETRY);
    }
  }

  /** Stops all work, which then completes with an error. */
  public void enterErrorState() {
    try (Arena arena = Arena.ofConfined()) {
      enter(Constants.IBV_QPS_ERR, arena.allocate(QpAttr.BYTES, Long.BYTES), 0);
    } catch (VerbsException deviceIsGone) {
      // Then its work has stopped already.
    }
  }

  /** Whether the device's events, as far as they have been read, include LAST_WQE_REACHED. */
  public boolean hasTakenLastReceive() {
    return device.lastReceiveTaken.contains(handle);
  }

  public Address address() {
    return address;
  }

  /** The most bytes that a work request can carry in itself. */
  public int inlineBytes() {
    return inlineBytes;
  }

  public ReceiveRequest newReceiveRequest() {
    return new ReceiveRequest(device, Structs.Context.POST_RECV, handle);
  }

  /** One that lasts only as long as the arena. */
  public ReceiveRequest newReceiveRequest(Arena arena) {
    return new ReceiveRequest(device, Structs.Context.POST_RECV, handle, arena);
  }

  @Override
  public void close() {
    device.library.release("ibv_destroy_qp", handle);
    device.lastReceiveTaken.remove(handle);
  }

  /** No query gives the inline limit: a device refuses a queue pair that asks for more. */
  private static QueuePair create(
      Device device, CompletionQueue completions, long sharedQueue, int type, InitAttributes init) {
    try {
      return new QueuePair(device, completions, sharedQueue, type, init);
    } catch (VerbsException e) {
      if (init.inlineBytes() == 0) {
        throw e;
      }
      int fewer = init.inlineBytes() > 48 ? init.inlineBytes() * 3 / 4 : 0;
      InitAttributes smaller =
          new InitAttributes(
              init.sends(), init.receives(), fewer, init.port(), init.partitionIndex());
      return create(device, completions, sharedQueue, type, smaller);
    }
  }

  private static MemorySegment initialAttributes(Arena arena, InitAttributes init) {
    MemorySegment attributes = arena.allocate(QpAttr.BYTES, Long.BYTES);
    attributes.set(JAVA_SHORT, QpAttr.PKEY_INDEX, (short) init.partitionIndex());
    attributes.set(JAVA_BYTE, QpAttr.PORT_NUM, (byte) init.port());
    return attributes;
  }

  private void enterInit(MemorySegment attributes, int mask) {
    enter(
        Constants.IBV_QPS_INIT,
        attributes,
        mask | Constants.IBV_QP_PKEY_INDEX | Constants.IBV_QP_PORT);
  }

  private void enter(int state, MemorySegment attributes, int mask) {
    attributes.set(JAVA_INT, QpAttr.QP_STATE, state);
    device.library.run(
        "ibv_modify_qp", handle, attributes.address(), mask | Constants.IBV_QP_STATE);
  }
}
