package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@SuppressWarnings("restricted")
class MemoryTest {
  private static final long BYTES = 1 << 16;
  private static final long HOUR = Duration.ofHours(1).toNanos();

  @Test
  void mappedPagesAreZeroAgainOnceDiscarded() {
    long address = Memory.mmapAnonymous(BYTES);
    MemorySegment pages = MemorySegment.ofAddress(address).reinterpret(BYTES).fill((byte) 1);
    assertThat(Memory.madvise(address, BYTES, Memory.MADV_DONTNEED)).isZero();
    assertThat(pages.toArray(JAVA_LONG)).containsOnly(0);
    assertThat(Memory.munmap(address, BYTES)).isZero();
  }

  @Test
  void mallocGivesWritableMemory() {
    long address = Memory.malloc(BYTES);
    MemorySegment block = MemorySegment.ofAddress(address).reinterpret(BYTES).fill((byte) -1);
    assertThat(block.toArray(JAVA_LONG)).containsOnly(-1);
    Memory.free(address);
  }

  @Test
  void anImpossibleSizeIsRefused() {
    assertThat(Memory.malloc(1L << 62)).isZero();
    assertThat(Memory.mmapAnonymous(1L << 62)).isEqualTo(-Errno.ENOMEM);
  }

  @Test
  void aProcessIsReadAndWrittenWhereItHasMemory() {
    long pid = ProcessHandle.current().pid();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocateFrom(JAVA_LONG, 1, 2, 3, 4);
      long first = words.address();
      ProcessVm memory = new ProcessVm(arena);
      assertThat(memory.read(pid, first, first + 8, 8)).isTrue();
      assertThat(memory.write(pid, first + 16, first + 24, 8)).isTrue();
      assertThat(words.toArray(JAVA_LONG)).containsExactly(1, 1, 3, 3);
      assertThat(memory.read(pid, 0, first, 8)).isFalse();
    }
  }

  @Test
  void aFutexSleepsUntilItIsWokenOrTimesOut() throws InterruptedException {
    try (Arena arena = Arena.ofShared()) {
      long word = arena.allocate(32, Long.BYTES).address();
      Futex.await(word, 1, HOUR, word + 16);
      Futex.await(word, 0, 1_000, word + 16);

      Thread sleeper = Thread.ofPlatform().start(() -> Futex.await(word, 0, HOUR, word + 16));
      assertThat(sleeper.join(Duration.ofMillis(100))).isFalse();
      do {
        Futex.wake(word);
      } while (!sleeper.join(Duration.ofMillis(10)));
    }
  }
}
