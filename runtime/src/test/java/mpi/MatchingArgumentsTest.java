package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Collectives whose arguments differ only as MPI allows are not taken for mismatches, although they
 * are all in flight together, one rank is late, and the others have freed their communicators.
 */
class MatchingArgumentsTest {
  private static final int[] PODS = {0, 0, 1, 2, 2};

  /** The second is a block of 160 KB: past every eager limit, and most thresholds. */
  private static final int[] BLOCK_INTS = {4, 40_000};

  /** Well over the wait after which a rank asks its peer whether it will ever match. */
  private static final Duration LATE = Duration.ofMillis(600);

  /** One way to describe a block of ints. They all have the same type signature. */
  private record Block(int count, Datatype type) {
    static Block of(int ints, int variant) throws MPIException {
      Datatype contiguous = Datatype.createContiguous(ints, MPI.INT);
      contiguous.commit();
      return switch (variant % 3) {
        case 0 -> new Block(ints, MPI.INT);
        case 1 -> new Block(1, contiguous);
        default -> new Block(ints / 2, MPI.INT2);
      };
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Outstanding(String name, Request request, IntBuffer result, int[] expected) {}

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void areAcceptedFromALateRank(int lateRank) {
    ApiJob.run(
        ThreadJob.inPods(PODS),
        MPI.THREAD_SINGLE,
        world -> {
          int me = world.getRank();
          Intracomm comm = world.dup();
          boolean lower = me < 2;
          Intercomm inter =
              world.createIntercomm(world.split(lower ? 0 : 1, me), 0, lower ? 2 : 0, 0);
          // The late rank then answers for one communicator that has had a collective, and one that
          // has not.
          comm.barrier();
          long until = System.nanoTime() + LATE.toNanos();
          while (me == lateRank && System.nanoTime() - until < 0) {
            // Unlike sleeping, this answers the other ranks' queries.
            assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
          }
          List<Outstanding> all = new ArrayList<>();
          for (int ints : BLOCK_INTS) {
            all.addAll(withOtherDatatypes(comm, ints));
            all.add(packedBroadcast(comm, ints));
            all.add(userReduction(comm, ints));
            all.add(unequalAllgather(inter, lower ? ints : 0, lower ? 0 : ints));
          }
          comm.free();
          inter.free();
          for (Outstanding one : all.reversed()) {
            one.request().waitFor();
            assertThat(one.result().mismatch(IntBuffer.wrap(one.expected())))
                .as("the first wrong item of %s", one.name())
                .isEqualTo(-1);
          }
        });
  }

  private static List<Outstanding> withOtherDatatypes(Intracomm comm, int ints)
      throws MPIException {
    int me = comm.getRank();
    int total = ints * comm.getSize();
    Block in = Block.of(ints, me);
    Block out = Block.of(ints, me + 1);
    IntBuffer own = buffer(range(me * ints, ints));
    IntBuffer broadcast = me == 1 ? own : MPI.newIntBuffer(ints);
    IntBuffer gathered = MPI.newIntBuffer(me == 1 ? total : 0);
    IntBuffer scattered = MPI.newIntBuffer(ints);
    IntBuffer allgathered = MPI.newIntBuffer(total);
    IntBuffer exchanged = MPI.newIntBuffer(total);
    IntBuffer whole = buffer(range(0, total));
    return List.of(
        new Outstanding(
            "bcast", comm.iBcast(broadcast, in.count, in.type, 1), broadcast, range(ints, ints)),
        new Outstanding(
            "gather",
            comm.iGather(own, in.count, in.type, gathered, out.count, out.type, 1),
            gathered,
            range(0, gathered.capacity())),
        new Outstanding(
            "scatter",
            comm.iScatter(whole, in.count, in.type, scattered, out.count, out.type, 1),
            scattered,
            range(me * ints, ints)),
        new Outstanding(
            "allGather",
            comm.iAllGather(own, in.count, in.type, allgathered, out.count, out.type),
            allgathered,
            range(0, total)),
        new Outstanding(
            "allToAll",
            comm.iAllToAll(whole, in.count, in.type, exchanged, out.count, out.type),
            exchanged,
            IntStream.range(0, total).map(i -> me * ints + i % ints).toArray()));
  }

  /** The root gives packed bytes, and the others ints, packed bytes or plain bytes. */
  private static Outstanding packedBroadcast(Intracomm comm, int ints) throws MPIException {
    int me = comm.getRank();
    ByteBuffer bytes = MPI.newByteBuffer(ints * Integer.BYTES);
    if (me == 0) {
      bytes.asIntBuffer().put(range(0, ints));
    }
    Request request =
        me % 2 == 1
            ? comm.iBcast(bytes, ints, MPI.INT, 0)
            : comm.iBcast(bytes, bytes.capacity(), me < 4 ? MPI.PACKED : MPI.BYTE, 0);
    return new Outstanding("a packed bcast", request, bytes.asIntBuffer(), range(0, ints));
  }

  /** Each rank has an operation object of its own. This one keeps the lowest rank's operand. */
  private static Outstanding userReduction(Intracomm comm, int ints) throws MPIException {
    Op first = new Op((in, inOut, count, _) -> System.arraycopy(in, 0, inOut, 0, count), false);
    IntBuffer values = IntBuffer.wrap(range(comm.getRank(), ints));
    Request request = comm.iAllReduce(values, ints, MPI.INT, first);
    return new Outstanding("a user reduction", request, values, range(0, ints));
  }

  private static Outstanding unequalAllgather(Intercomm inter, int sent, int received)
      throws MPIException {
    IntBuffer own = buffer(range(inter.getRank() * sent, sent));
    IntBuffer all = MPI.newIntBuffer(received * inter.getRemoteSize());
    Request request = inter.iAllGather(own, sent, MPI.INT, all, received, MPI.INT);
    return new Outstanding("an allGather between groups", request, all, range(0, all.capacity()));
  }

  private static int[] range(int first, int count) {
    return IntStream.range(first, first + count).toArray();
  }

  private static IntBuffer buffer(int[] values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }
}
