package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Pointer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeCountsTest {
  private static final long FAR = 1L << 33;

  /** Each method has a namesake in Comm, which other tests hold to the standard. */
  @Test
  void everyFormGivesWhatItsFormWithIntsGives() {
    List<Method> forms =
        Arrays.stream(LargeCounts.class.getMethods())
            .filter(method -> method.getDeclaringClass() == LargeCounts.class)
            .sorted((a, b) -> a.getName().compareTo(b.getName()))
            .toList();
    assertThat(forms).hasSize(27);
    ApiJob.run(
        3,
        world -> {
          CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
          for (Method form : forms) {
            Class<?>[] types =
                Arrays.stream(form.getParameterTypes())
                    .map(type -> type == long[].class ? int[].class : type)
                    .toArray(Class<?>[]::new);
            int[] expected =
                call(Comm.class.getMethod(form.getName(), types), ring, ring.getRank());
            assertThat(call(form, ring.largeCounts(), ring.getRank()))
                .as(form.getName())
                .isEqualTo(expected);
          }
        });
  }

  @Test
  void displacementsMayExceedAnIntAndCallsMayBeInPlace() {
    ApiJob.run(
        2,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate(JAVA_INT, 2);
            all.setAtIndex(JAVA_INT, 1 - world.getRank(), 10 + world.getRank());
            Pointer farBelow = new Pointer().set(all.address() - FAR * Integer.BYTES);
            long[] starts = {FAR + 1, FAR};
            world
                .largeCounts()
                .allGatherv(MPI.IN_PLACE, 0, MPI.INT, farBelow, new long[] {1, 1}, starts, MPI.INT);
            assertThat(all.toArray(JAVA_INT)).containsExactly(11, 10);
          }
        });
  }

  @Test
  void aCountIsNotCutToAnInt() {
    ApiJob.run(
        1,
        world -> {
          long[] counts = {FAR + 1};
          int[] one = {1};
          LargeCounts large = world.largeCounts();
          assertFails(
              MPI.ERR_BUFFER,
              () -> large.gatherv(one, 1, MPI.INT, new int[1], counts, new long[1], MPI.INT, 0));
          assertFails(
              MPI.ERR_BUFFER, () -> large.reduceScatter(one, new int[1], counts, MPI.INT, MPI.SUM));
        });
  }

  /** Makes the arguments from their types: a buffer's counts come before its displacements. */
  private static int[] call(Method method, Object on, int rank) throws Exception {
    int[] sent = new int[64];
    Arrays.setAll(sent, i -> 100 * rank + i + 1);
    int[] received = new int[64];
    List<Object> arguments = new ArrayList<>();
    int arrays = 0;
    for (Class<?> type : method.getParameterTypes()) {
      if (type == Object.class) {
        arguments.add(arguments.isEmpty() ? sent : received);
      } else if (type == int[].class || type == long[].class) {
        int[] values = arrays % 2 == 0 ? new int[] {2, 2, 2} : new int[] {24, 4 * arrays, 40};
        arguments.add(
            type == int[].class ? values : Arrays.stream(values).asLongStream().toArray());
        arrays++;
      } else if (type == Datatype[].class) {
        arguments.add(new Datatype[] {MPI.INT, MPI.INT, MPI.INT});
      } else {
        arguments.add(type == Datatype.class ? MPI.INT : type == Op.class ? MPI.SUM : 2);
      }
    }
    if (method.invoke(on, arguments.toArray()) instanceof Request request) {
      if (request instanceof Prequest persistent) {
        persistent.start();
      }
      request.waitFor();
    }
    return received;
  }
}
