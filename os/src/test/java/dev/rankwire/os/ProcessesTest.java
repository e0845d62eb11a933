package dev.rankwire.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessesTest {
  private static final int SIGKILL = 9;

  private final int[] status = new int[1];

  @Test
  void aChildGetsItsArgumentsVariablesFolderAndStreams(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("input"), "text\n");
    int output = Memory.memfdCreate("output");
    try (Spawner spawner = new Spawner()) {
      assertThat(spawner.addChdir(folder.toString().getBytes(UTF_8))).isZero();
      assertThat(spawner.addOpen(0, "input".getBytes(UTF_8), Descriptors.O_RDONLY)).isZero();
      assertThat(spawner.addDup2(output, 1)).isZero();
      int pid = start(spawner, "/bin/sh", "-c", "read line; echo $line $0 $NAME; exit 3", "word");
      assertThat(Processes.waitpid(pid, status, 0)).isEqualTo(pid);
    }
    assertThat(status[0]).isEqualTo(3 << 8);
    assertThat(Path.of("/proc/self/fd/" + output)).hasContent("text word value");
    Descriptors.close(output);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIsolatedChildLeadsAGroupThatCanBeKilled(boolean ownSession) {
    try (Spawner spawner = new Spawner()) {
      assertThat(spawner.isolate(ownSession)).isZero();
      int pid = start(spawner, "/bin/sleep", "60");
      assertThat(Processes.getpgid(pid)).isEqualTo(pid);
      assertThat(Processes.getsid(pid)).isEqualTo(ownSession ? pid : Processes.getsid(0));
      assertThat(Processes.waitpid(pid, status, Processes.WNOHANG)).isZero();

      assertThat(Processes.kill(-pid, SIGKILL)).isZero();
      assertThat(Processes.waitpid(pid, status, 0)).isEqualTo(pid);
      assertThat(status[0]).isEqualTo(SIGKILL);
      assertThat(Processes.kill(-pid, 0)).isEqualTo(-Errno.ESRCH);
    }
  }

  @Test
  void aMissingProgramIsMinusErrno() {
    try (Spawner spawner = new Spawner()) {
      assertThat(start(spawner, "/no/such/program")).isEqualTo(-Errno.ENOENT);
    }
  }

  @Test
  void aThreadCanBeBoundToOneCpuButNotToNone() throws Exception {
    BitSet one = new BitSet();
    one.set(Affinity.get().nextSetBit(0));
    FutureTask<BitSet> bound = new FutureTask<>(() -> Affinity.set(one) ? Affinity.get() : null);
    Thread.ofPlatform().start(bound);
    assertThat(bound.get()).isEqualTo(one);
    assertThat(Affinity.set(new BitSet())).isFalse();
  }

  @Test
  void limitsAreThoseThatTheKernelLists() throws IOException {
    assertThat(ResourceLimit.OPEN_FILES.soft()).isEqualTo(listedLimit("Max open files", 0));
    assertThat(ResourceLimit.LOCKED_MEMORY.raiseToHard()).isZero();
    assertThat(ResourceLimit.LOCKED_MEMORY.soft()).isEqualTo(listedLimit("Max locked memory", 1));
  }

  /** Column 0 has the soft limit, and column 1 the hard one. */
  private static long listedLimit(String name, int column) throws IOException {
    String limits = Files.readString(Path.of("/proc/self/limits"));
    String value = limits.split(name + " +", -1)[1].split(" +", -1)[column];
    return value.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(value);
  }

  private static int start(Spawner spawner, String... words) {
    List<byte[]> arguments = Stream.of(words).map(word -> word.getBytes(UTF_8)).toList();
    return spawner.spawn(arguments.getFirst(), arguments, List.of("NAME=value".getBytes(UTF_8)));
  }
}
