package dev.rankwire.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NativeFunctionTest {
  /** The JVM's handler ignores it, and is installed with SA_RESTART, which poll disregards. */
  private static final int SIGPIPE = 13;

  @Test
  void aFailureIsMinusErrno() {
    assertThat(Descriptors.fcntl(-1, Descriptors.F_SETFL, 0)).isEqualTo(-9);
    assertThat(FileIo.lseek(-1, 0, FileIo.SEEK_END)).isEqualTo(-9);
    assertThat(Errno.describe(9)).isEqualTo("Bad file descriptor");
  }

  @Test
  void aMissingFunctionFailsOnlyWhenItIsCalled() {
    NativeFunction missing = NativeFunction.inLibc("no_such_function");
    assertThatExceptionOfType(MissingFunctionException.class)
        .isThrownBy(missing::callOnce)
        .withMessage("this system's libraries lack the function no_such_function");
  }

  @Test
  void aSeventhArgumentIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NativeFunction.inLibc("getpid").callOnce(1, 2, 3, 4, 5, 6, 7));
  }

  @Test
  void aCallThatASignalInterruptsIsRepeated() throws Exception {
    int event = EventFd.create();
    CompletableFuture<Long> thread = new CompletableFuture<>();
    CompletableFuture<Integer> ready =
        CompletableFuture.supplyAsync(
            () -> {
              thread.complete(NativeFunction.inLibc("pthread_self").callLong());
              return PollSet.poll(event, PollSet.POLLIN, -1);
            });
    for (int i = 0; i < 20; i++) {
      assertThat(NativeFunction.inLibc("pthread_kill").callInt(thread.get(), SIGPIPE)).isZero();
      Thread.sleep(5);
    }
    EventFd.signal(event);
    assertThat(ready.get()).isEqualTo(1);
    Descriptors.close(event);
  }

  @Test
  void theCallsOfHotPathsAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long pid = ProcessHandle.current().pid();
    int event = EventFd.create();
    try (Arena arena = Arena.ofConfined()) {
      long word = arena.allocate(32, Long.BYTES).address();
      PollSet set = new PollSet(arena, PollSet.POLLIN, event);
      ProcessVm memory = new ProcessVm(arena);
      int rounds = 2_000;
      long before = 0;
      // The first half links the calls.
      for (int round = -rounds; round < rounds; round++) {
        before = round == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
        Futex.await(word, 1, 1, word + 16);
        Futex.wake(word);
        EventFd.signal(event);
        set.await(0);
        EventFd.clear(event);
        memory.read(pid, word, word + 8, 8);
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(rounds);
    }
    Descriptors.close(event);
  }
}
