package dev.rankwire.runtime.messaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rankwire.fuzz.Inputs;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A peer's frames of any kind, between this rank's own sends, receives and cancellations. No frame
 * may write outside a receive's buffer, and no operation may outlast the peer's failure.
 */
public final class FrameFuzzer implements Link {
  private static final int PEER = 1;
  private static final int MAX_PAYLOAD = 1024;
  private static final int MAX_OPERATIONS = 16;

  /** Each operation's buffer lies in the middle of a slot that is otherwise zero. */
  private static final int SLOT_BYTES = 16 * 1024;

  private static final int MARGIN_BYTES = 4 * 1024;
  private static final MemorySegment ZEROS = Arena.global().allocate(SLOT_BYTES);
  private static final MemorySegment SLOTS =
      Arena.global().allocate((long) MAX_OPERATIONS * SLOT_BYTES);
  private static final MemorySegment PAYLOAD = Arena.global().allocate(MAX_PAYLOAD);
  private static final Registry REGISTRY = new Registry(Map.of());

  private final Messenger messenger =
      new Messenger(Inputs.firstRankOf(2), Inputs.stub(Network.class, (_, _) -> this), REGISTRY);
  private final Communicator world =
      new Communicator(0, 0, new int[] {0, PEER}, new int[2], new int[2], null);
  private final List<Transfer> operations = new ArrayList<>();
  private final List<Integer> sizes = new ArrayList<>();
  private boolean full;

  private FrameFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    FrameFuzzer rank = new FrameFuzzer();
    try {
      rank.play(ByteBuffer.wrap(data));
      rank.check();
    } finally {
      rank.messenger.close();
    }
  }

  private void play(ByteBuffer script) {
    try {
      while (script.hasRemaining()) {
        step(script);
      }
    } catch (BufferUnderflowException cutShort) {
      assertTrue(script.remaining() < Long.BYTES, "only the script may run out");
    }
  }

  private void step(ByteBuffer script) {
    int choice = script.get() & 7;
    if (choice < 3 && operations.size() < MAX_OPERATIONS) {
      start(choice, (script.get() & 0xff) * 16, script.get() & 3);
    } else if (choice == 3 && !operations.isEmpty()) {
      messenger.cancel(operations.get((script.get() & 0xff) % operations.size()));
    } else if (choice == 4) {
      full = !full;
    } else if (choice == 7) {
      messenger.revoke(script.get() & 2);
    } else {
      long header = Frames.header(script.get() & 0xff, script.get() & 0xff, (int) number(script));
      long word1 = number(script);
      long word2 = number(script);
      int length = Math.floorMod(number(script), MAX_PAYLOAD + 1);
      PAYLOAD.fill((byte) -1);
      int given = Math.min(Math.min(length, script.get() & 0xff), script.remaining());
      PAYLOAD.asByteBuffer().put(script.slice(script.position(), given));
      script.position(script.position() + given);
      messenger.sink().onFrame(PEER, header, word1, word2, PAYLOAD.address(), length);
    }
    messenger.sendProtocol().poll();
  }

  /** One byte gives the values that make sense to the protocol; the highest asks for any value. */
  private static long number(ByteBuffer script) {
    int first = script.get() & 0xff;
    if (first == 0xff) {
      return script.getLong();
    }
    if (first >= 0xf0) {
      return MatchBits.of(PEER, first & 3);
    }
    return first < 0x10 ? first : (first - 0x10) * 16L;
  }

  private void start(int choice, int size, int tag) {
    long address = slot(operations.size()).fill((byte) 0).address() + MARGIN_BYTES;
    Region buffer = new Region().wrapNative(address, size);
    sizes.add(choice == 0 ? size : 0);
    operations.add(
        switch (choice) {
          case 0 -> messenger.receive(buffer, world, PEER, tag);
          case 1 -> messenger.send(buffer, world, PEER, tag);
          default -> messenger.sendSynchronously(buffer, world, PEER, tag);
        });
  }

  private void check() {
    messenger.sink().onPeerFailed(PEER, "it hung up");
    for (int i = 0; i < operations.size(); i++) {
      assertTrue(operations.get(i).isDone(), "an operation would wait for ever");
      slot(i).asSlice(MARGIN_BYTES, (long) sizes.get(i)).fill((byte) 0);
      assertEquals(-1, slot(i).mismatch(ZEROS), "memory outside a receive's buffer was written");
    }
  }

  private static MemorySegment slot(int operation) {
    return SLOTS.asSlice((long) operation * SLOT_BYTES, SLOT_BYTES);
  }

  @Override
  public int maxPayload() {
    return MAX_PAYLOAD;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    assertTrue(
        length >= 0
            && length <= MAX_PAYLOAD
            && (length == 0 || (offset >= 0 && offset + length <= payload.size())),
        "memory outside a send's buffer would be sent");
    return !full;
  }
}
