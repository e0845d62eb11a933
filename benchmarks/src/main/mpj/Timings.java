import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import mpi.MPI;

/**
 * A program for MPJ Express that times {@link MpjCases}, and prints lines of "time CASE API
 * MICROSECONDS". With the argument {@code own}, {@code OwnCases} takes turns with it in the same
 * ranks, so that both meet the same cores.
 */
public final class Timings {
  private static final long WARM_UP_NANOS = 400_000_000;
  private static final long BATCH_NANOS = 15_000_000;
  private static final int BATCHES = 11;

  private Timings() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws ReflectiveOperationException {
    boolean withOwn = Arrays.asList(MPI.Init(args)).contains("own");
    Map<String, Map<String, Runnable>> apis = new LinkedHashMap<>();
    apis.put(withOwn ? "mpj" : "express", new MpjCases().get());
    if (withOwn) {
      // In that loader, the package mpi is Rankwire's own.
      Class<?> own = ClassLoader.getSystemClassLoader().loadClass("OwnCases");
      apis.put("own", ((Supplier<Map<String, Runnable>>) own.getConstructor().newInstance()).get());
    }
    String[] names = apis.keySet().toArray(new String[0]);
    for (String name : apis.get(names[0]).keySet()) {
      double[] nanos = time(apis.values().stream().map(api -> api.get(name)).toArray(Runnable[]::new));
      for (int i = 0; i < names.length && MPI.COMM_WORLD.Rank() == 0; i++) {
        System.out.printf(Locale.ROOT, "time %s %s %.3f%n", name, names[i], nanos[i] / 1e3);
      }
    }
    MPI.Finalize();
  }

  /** For each, the median batch's mean. */
  private static double[] time(Runnable[] calls) {
    int[] counts = Arrays.stream(calls).mapToInt(Timings::warmUp).toArray();
    double[][] batches = new double[calls.length][BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      for (int i = 0; i < calls.length; i++) {
        batches[i][batch] = nanosOf(counts[i], calls[i]) / counts[i];
      }
    }
    return Arrays.stream(batches)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[BATCHES / 2])
        .toArray();
  }

  /** Returns how many calls make a batch. */
  private static int warmUp(Runnable call) {
    int count = 1;
    for (double spent = 0; spent < WARM_UP_NANOS; ) {
      double nanos = nanosOf(count, call);
      spent += nanos;
      count = (int) Math.max(10, Math.min(4.0 * count, count * BATCH_NANOS / nanos));
    }
    return count;
  }

  /** The slower rank's time. */
  private static double nanosOf(int count, Runnable call) {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      call.run();
    }
    double[] longest = new double[1];
    MPI.COMM_WORLD.Allreduce(
        new double[] {System.nanoTime() - start}, 0, longest, 0, 1, MPI.DOUBLE, MPI.MAX);
    return longest[0];
  }
}
