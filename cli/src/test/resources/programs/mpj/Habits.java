import java.util.*;
import mpi.*;

/** Runs each group of checks on four ranks, and prints its name once all have passed it. */
public class Habits {
  static Intracomm world;
  static int rank;

  public static void main(String[] args) throws Exception {
    equal(false, MPI.Initialized());
    equal(null, MPI.COMM_WORLD);
    fails("arguments", () -> MPI.Init(new String[0]));
    String[] own = MPI.Init(args);
    world = MPI.COMM_WORLD;
    rank = world.Rank();
    equal(new String[] {"" + rank, "4", "smpdev", "first", "two words"}, args);
    equal(new String[] {"first", "two words"}, own);
    for (Class<?> group : List.of(Sends.class, Types.class, Gathers.class, Shapes.class)) {
      var checks = group.getDeclaredMethods();
      Arrays.sort(checks, Comparator.comparing(check -> check.getName()));
      for (var check : checks) {
        if (java.lang.reflect.Modifier.isPublic(check.getModifiers())) {
          check.invoke(null);
          world.Barrier();
          if (rank == 0) System.out.println(check.getName());
        }
      }
    }
    // Messages that nobody receives must not keep the job from ending.
    world.Send(new byte[100_000], 0, 100_000, MPI.BYTE, (rank + 1) % 4, 99);
    world.Isend(new byte[1 << 20], 0, 1 << 20, MPI.BYTE, (rank + 1) % 4, 99);
    world.Send(new Object[] {new byte[100_000]}, 0, 1, MPI.OBJECT, (rank + 1) % 4, 99);
    MPI.Finalize();
    equal(false, MPI.Initialized());
    equal(4, world.Size());
    fails("Finalize", world::Barrier);
    MPI.Init(args);
    equal(null, MPI.COMM_WORLD.Iprobe(MPI.ANY_SOURCE, 99));
    equal(6, Shapes.sumOfRanks(MPI.COMM_WORLD));
    MPI.Finalize();
  }

  static void equal(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError("expected, actual: " + Arrays.deepToString(new Object[] {expected, actual}));
    }
  }

  static void fails(String text, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      if (!e.getMessage().contains(text)) throw new AssertionError("no '" + text + "'", e);
      return;
    }
    throw new AssertionError("no error about " + text);
  }

  static int[] ints(int... values) {
    return values;
  }

  static int[] upTo(int end) {
    return java.util.stream.IntStream.range(0, end).toArray();
  }

  record Point(int x) implements java.io.Serializable {}
}
