import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The same operations on two ranks, through either API. Each checks its result. */
abstract class ApiCases implements Supplier<Map<String, Runnable>> {
  private static final int SIDE = 1000;

  private double[][] matrix = new double[SIDE][SIDE];

  abstract int rank();

  abstract void send(double[] values);

  abstract void receive(double[] values);

  abstract void allReduce(double[] values, double[] sums);

  /** Returns the root's matrix. */
  abstract double[][] broadcast(double[][] matrix);

  @Override
  public Map<String, Runnable> get() {
    Map<String, Runnable> cases = new LinkedHashMap<>();
    for (int bytes : new int[] {8, 1 << 10, 64 << 10, 1 << 20}) {
      double[] values = new double[bytes / Double.BYTES];
      cases.put("round-trip-" + bytes, () -> roundTrip(values));
    }
    double[] values = new double[(1 << 20) / Double.BYTES];
    double[] sums = new double[values.length];
    Arrays.fill(values, rank() + 1);
    cases.put(
        "allreduce-1MiB",
        () -> {
          allReduce(values, sums);
          check(sums[sums.length - 1] == 3);
        });
    matrix[SIDE - 1][SIDE - 1] = rank() == 0 ? 7 : 0;
    cases.put(
        "bcast-double[1000][1000]",
        () -> {
          matrix = broadcast(matrix);
          check(matrix[SIDE - 1][SIDE - 1] == 7);
        });
    return cases;
  }

  private void roundTrip(double[] values) {
    if (rank() == 0) {
      double before = values[0];
      send(values);
      receive(values);
      check(values[0] == before + 1);
    } else {
      receive(values);
      values[0]++;
      send(values);
    }
  }

  private static void check(boolean right) {
    if (!right) {
      throw new IllegalStateException("an operation gave a wrong result");
    }
  }
}
