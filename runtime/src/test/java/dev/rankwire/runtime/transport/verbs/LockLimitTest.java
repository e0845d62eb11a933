package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The limit binds no process that has CAP_IPC_LOCK, so these run as a user who has not. */
@Tag("softroce")
class LockLimitTest {
  /** Two ranks share the one process's limit here, which is harder than having it each. */
  static final class Program {
    public static void main(String[] arguments) {
      try (Ranks ranks = new Ranks("", "").connected();
          Arena arena = Arena.ofConfined()) {
        ranks.exchange(0, 1, 40, FrameLayout.MAX_PAYLOAD);
        for (int size : new int[] {128 << 10, 20 << 20}) {
          System.out.println(ranks.transferPattern(1, arena.allocate(size), arena.allocate(size)));
        }
        System.out.println(ranks.get(0).count(Counter.VERBS_REGISTRATIONS));
        for (int size : new int[] {20 << 20, 128 << 10}) {
          try (var window =
              ranks.link(0, 1).remoteMemory().expose(Region.of(arena.allocate(size)))) {
            System.out.println(window == null ? "DECLINED" : "EXPOSED");
          }
        }
      }
    }

    private Program() {}
  }

  @Test
  void withinEightMebibytesAMessageOfTwentyIsStagedAndAWindowIsNotRegistered() {
    assertThat(Guest.runUnprivileged(8 << 20, Program.class))
        .isEqualTo(new Guest.Result(0, "READ\nPUT\n1\nDECLINED\nEXPOSED\n"));
  }

  @Test
  void tooLowALimitIsNamedWithItsRemedy() {
    Guest.Result result = Guest.runUnprivileged(64 << 10, Doctor.class);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.output()).contains("the locked-memory limit is 64 KiB", "Raise LimitMEMLOCK");
  }
}
