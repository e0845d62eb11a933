package dev.rankwire.runtime.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.os.NativeFunction;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Sink;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.BulkTransfer.Exposure;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A sender and a receiver in this process, which the kernel always lets reach itself. */
class CmaTransfersTest {
  private static final long PID = ProcessHandle.current().pid();
  private static final int BYTES = (4 << 20) + 123;
  private static final int PROT_NONE = 0;
  private static final int PROT_READ_WRITE = 3;

  @AutoClose private final Arena arena = Arena.ofShared();
  private final long receiversInbox = arena.allocate(4096, InboxLayout.LINE).address();
  private final CooperativeCopy copy = CooperativeCopy.of(receiversInbox);
  private final Registry registry =
      new Registry(Map.of(Setting.SHM_SINGLE_COPY_MIN.variable(), "0"));
  private final CmaTransfers receiver = new CmaTransfers(receiversInbox, () -> 0, registry, arena);
  private final CmaTransfers sender =
      new CmaTransfers(arena.allocate(4096).address(), () -> 0, registry, arena);
  private final CmaLink toReceiver = new CmaLink(PID, sender);
  private final MemorySegment source = arena.allocateFrom(JAVA_BYTE, randomBytes());
  private final MemorySegment target = arena.allocate(BYTES);

  private static byte[] randomBytes() {
    byte[] bytes = new byte[BYTES];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  private Exposure expose() {
    toReceiver.cooperateAt(copy);
    return toReceiver.exposeSource(Region.of(source));
  }

  private void getWhole(Exposure exposed) {
    AtomicInteger completions = new AtomicInteger();
    target.fill((byte) 0);
    CmaLink link = new CmaLink(PID, receiver);
    assertThat(link.get(exposed.descriptor(), Region.of(target), completions::incrementAndGet))
        .isTrue();
    assertThat(target.mismatch(source)).isEqualTo(-1);
    assertThat(receiver.completeOne()).isTrue();
    assertThat(completions).hasValue(1);
  }

  /** Gets the message again and again, until the other thread has been in time for a half. */
  private void getUntil(Exposure exposed, BooleanSupplier help) {
    AtomicBoolean failed = new AtomicBoolean();
    CompletableFuture<Void> helped =
        CompletableFuture.runAsync(
            () -> {
              while (!help.getAsBoolean() && !failed.get()) {
                Thread.onSpinWait();
              }
            },
            task -> Thread.ofPlatform().daemon().start(task));
    try {
      do {
        getWhole(exposed);
      } while (!helped.isDone());
    } finally {
      failed.set(true);
      helped.join();
    }
  }

  @Test
  void aReceiverCopiesBothHalvesIfTheSenderDoesNotPoll() {
    getWhole(expose());
    assertThat(sender.help()).isFalse();
  }

  @Test
  void aSenderThatPollsCopiesOneHalf() {
    getUntil(expose(), sender::help);
  }

  @Test
  void aReceiverCopiesTheHalfThatItsSenderFailedAt() {
    getUntil(
        expose(),
        () -> {
          boolean taken = copy.take(PID);
          if (taken) {
            copy.finish(false);
          }
          return taken;
        });
  }

  @Test
  void aSenderHelpsOnlyWithItsOwnExposedSources() {
    Exposure exposed = expose();
    copy.ask(PID + 1, source.address(), target.address(), BYTES);
    assertThat(sender.help()).isFalse();
    copy.ask(PID, source.address(), target.address(), BYTES);
    exposed.close();
    assertThat(sender.help()).isFalse();
    expose();
    assertThat(sender.help()).isTrue();
    assertThat(target.mismatch(source)).isEqualTo(-1);
  }

  @Test
  void anExchangeIsReadStraightOnlyFromOneMebibyte() {
    int mebibyte = 1 << 20;
    byte[] theirs = expose().descriptor();
    Region shorter = Region.of(target.asSlice(0, mebibyte - 1));
    CmaLink link = new CmaLink(PID, receiver);
    Exposure own = link.exposeSource(Region.of(arena.allocate(mebibyte)));

    assertThat(link.get(theirs, shorter, () -> {})).isFalse();
    assertThat(registry.count(Counter.SHM_SINGLE_COPY_BYTES)).isZero();
    assertThat(link.get(theirs, Region.of(target.asSlice(0, mebibyte)), () -> {})).isTrue();
    assertThat(target.asSlice(0, mebibyte).mismatch(source.asSlice(0, mebibyte))).isEqualTo(-1);

    own.close();
    assertThat(link.get(theirs, shorter, () -> {})).isTrue();
  }

  @Test
  void aSinkReadsOnlyLongMessagesItself() {
    CountingSink sink = new CountingSink();
    CmaLink link = new CmaLink(PID, receiver);
    assertThat(link.get(expose().descriptor(), sink.of(64 * 1024), () -> {})).isFalse();
    assertThat(link.get(expose().descriptor(), sink.of(BYTES), () -> {})).isTrue();
    assertThat(sink.taken).isEqualTo(BYTES);
  }

  @Test
  void aSinkLearnsHowFarARefusedReadCame() {
    long half = 1 << 20;
    MemorySegment torn = arena.allocate(2 * half, half);
    Exposure exposed = toReceiver.exposeSource(Region.of(torn));
    CountingSink sink = new CountingSink();
    NativeFunction protect = new NativeFunction(Linker.nativeLinker().defaultLookup(), "mprotect");
    assertThat((int) protect.callOnce(torn.address() + half, half, PROT_NONE).value()).isZero();
    try {
      CmaLink link = new CmaLink(PID, receiver);
      assertThat(link.get(exposed.descriptor(), sink.of(2 * half), () -> {})).isFalse();
    } finally {
      protect.callOnce(torn.address() + half, half, PROT_READ_WRITE);
    }
    assertThat(sink.ignored).isEqualTo(sink.taken).isEqualTo(half);
    assertThat(registry.count(Counter.SHM_SINGLE_COPY_REFUSALS)).isOne();
    assertThat(registry.count(Counter.SHM_SINGLE_COPY_BYTES)).isZero();
  }

  private static final class CountingSink implements Sink {
    long taken;
    long ignored;

    Region of(long bytes) {
      return new Region().wrapSink(this, bytes);
    }

    @Override
    public void ignoreFirst(long bytes) {
      ignored = bytes;
    }

    @Override
    public void accept(long offset, long fromAddress, long length) {
      taken += length;
    }
  }

  @Test
  void aProcessIsGoneOnlyOnceItHasEnded() throws Exception {
    CrossMemoryAttach memory = new CrossMemoryAttach(() -> 0, arena);
    Process child = new ProcessBuilder("cat").start();
    assertThat(memory.isGone(child.pid(), 1)).isFalse();
    child.destroyForcibly().waitFor();
    assertThat(memory.isGone(child.pid(), 1)).isTrue();
  }
}
