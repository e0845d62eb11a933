package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpTest {
  /**
   * Appends decimal digits, which does not commute. An item is its value and its power of ten, with
   * a gap between.
   */
  private static void append(long[] in, long[] inOut, int count) {
    for (int i = 0; i < 3 * count; i += 3) {
      inOut[i] += in[i] * inOut[i + 2];
      inOut[i + 2] *= in[i + 2];
    }
  }

  @Test
  void anOperationThatDoesNotCommuteRunsInOrderOfRankOnADerivedType() {
    UserFunction onArrays =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) {
            append((long[]) in, (long[]) inOut, count);
          }
        };
    List<Op> ops =
        List.of(
            new Op(onArrays, false),
            new Op((in, inOut, count, type) -> append((long[]) in, (long[]) inOut, count), false));
    ApiJob.run(
        ThreadJob.inPods(0, 1, 0, 1, 2),
        MPI.THREAD_SINGLE,
        world -> {
          Datatype digits = Datatype.createVector(2, 1, 2, MPI.LONG);
          digits.commit();
          for (Op op : List.of(ops.get(0), ops.get(1), ops.get(0))) {
            long[] result = {0, -1, 0, 0, -2, 0};
            world.allReduce(
                new long[] {world.getRank() + 1, 0, 10, 9 - world.getRank(), 0, 10},
                result,
                2,
                digits,
                op);
            assertThat(result).containsExactly(12345, -1, 100_000, 98765, -2, 100_000);
          }
        });
  }

  @Test
  void anOperationOutlivesItsHandlesWhileACollectiveRuns() {
    ApiJob.run(
        3,
        world -> {
          Datatype two = Datatype.createContiguous(2, MPI.INT);
          two.commit();
          Op larger =
              new Op(
                  new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                      for (int at = 0; at < count * type.getExtentBytes(); at += 4) {
                        inOut.putInt(at, Math.max(in.getInt(at), inOut.getInt(at)));
                      }
                    }
                  },
                  true);
          int[] values = {world.getRank(), -world.getRank()};
          Request request = world.iAllReduce(values, 1, two, larger);
          two.free();
          larger.free();
          request.waitFor();
          assertThat(values).containsExactly(2, 0);
          assertThat(larger.isNull()).isTrue();
          assertFails(MPI.ERR_OP, () -> world.allReduce(values, 2, MPI.INT, larger));
        });
  }

  @Test
  void pairsFindTheExtremeAndItsLowestIndex() {
    ApiJob.run(
        3,
        world -> {
          ByteBuffer pairs = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
          for (int i = 0; i < 2; i++) {
            DoubleInt.Data pair = MPI.doubleInt.getData(pairs, i);
            pair.putValue(i == 0 ? Math.min(world.getRank(), 1) : -world.getRank());
            pair.putIndex(world.getRank());
          }
          world.allReduce(pairs, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
          DoubleInt.Data first = MPI.doubleInt.getData(pairs);
          DoubleInt.Data second = MPI.doubleInt.getData(pairs, 1);
          assertThat(
                  List.of(first.getValue(), first.getIndex(), second.getValue(), second.getIndex()))
              .containsExactly(1.0, 1, 0.0, 0);
          int[] ints = {5 - world.getRank(), world.getRank()};
          world.allReduce(ints, 1, MPI.INT2, MPI.MINLOC);
          assertThat(ints).containsExactly(3, 2);
        });
  }

  @Test
  void exactAndQuadrupleSumsKeepWhatDoublesLose() {
    ApiJob.run(
        3,
        world -> {
          double[] term = {new double[] {1e20, 1, -1e20}[world.getRank()]};
          long[] wide = new long[2];
          Float128.valueOf(term[0]).put(wide, 0);
          world.allReduce(term, 1, MPI.DOUBLE, MPI.EXACT_SUM);
          world.allReduce(wide, 1, MPI.FLOAT128, MPI.SUM);
          assertThat(term).containsExactly(1);
          assertThat(Float128.get(wide, 0)).isEqualTo(Float128.ONE);
        });
  }

  @Test
  void aFunctionMayReduceLocallyItself() {
    Op addTwice =
        new Op(
            (in, inOut, count, type) -> {
              Comm.reduceLocal(in, inOut, count, type, MPI.SUM);
              Comm.reduceLocal(in, inOut, count, type, MPI.SUM);
            },
            true);
    int[] ones = new int[50_000]; // Enough to be combined in several pieces.
    Arrays.fill(ones, 1);
    int[] sums = new int[ones.length];
    Comm.reduceLocal(ones, sums, ones.length, MPI.INT, addTwice);
    assertThat(sums).containsOnly(2);
  }

  @Test
  void reduceLocalCombinesTwoBuffers() {
    double[] product = {3, 4};
    Comm.reduceLocal(new double[] {0, 1}, product, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertThat(List.of(DoubleComplex.get(product).getReal(), DoubleComplex.get(product).getImag()))
        .containsExactly(-4.0, 3.0);
    Op unimplemented = new Op(new UserFunction() {}, true);
    assertThat(
            assertFails(
                MPI.ERR_OTHER,
                () -> Comm.reduceLocal(new int[1], new int[1], 1, MPI.INT, unimplemented)))
        .hasMessageContaining("must override");
    assertFails(MPI.ERR_OP, MPI.SUM::free);
  }

  @Test
  void anExceptionOfTheFunctionReachesTheCallerAsItsCause() {
    RuntimeException thrown = new IllegalStateException("no");
    Op failing =
        new Op(
            (in, inOut, count, type) -> {
              throw thrown;
            },
            true);
    ApiJob.run(
        2,
        world -> {
          assertThat(
                  assertFails(
                      MPI.ERR_OTHER, () -> world.allReduce(new int[1], 1, MPI.INT, failing)))
              .cause()
              .isSameAs(thrown);
          world.barrier();
        });
  }
}
