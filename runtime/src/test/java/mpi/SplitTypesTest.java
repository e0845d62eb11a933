package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SplitTypesTest {
  private static final String KEY = "mpi_hw_resource_type";

  private static int sizeOf(Intracomm comm, int type, Info info) {
    Intracomm part = comm.splitType(type, 0, info);
    return part.isNull() ? 0 : part.getSize();
  }

  @Test
  void anIntercommunicatorSplitsIntoThePodsThatBothGroupsHave() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 0, 1, 2, 2),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          Intercomm inter = world.createIntercomm(world.split(rank % 2, 0), 0, 1 - rank % 2, 9);
          Intercomm part = inter.splitType(Comm.TYPE_SHARED, -rank, null);
          assertThat(part.isNull()).isEqualTo(rank == 3);
          if (rank != 3) {
            assertThat(part.getRank()).isEqualTo(rank == 0 ? 1 : 0);
            assertThat(part.getRemoteSize()).isEqualTo(rank == 1 ? 2 : 1);
          }
          Intercomm rest = inter.splitType(rank == 1 ? MPI.UNDEFINED : Comm.TYPE_SHARED, 0, null);
          assertThat(rest.isNull()).isEqualTo(rank < 4);
        });
  }

  @Test
  void ranksSplitByTheResourceThatTheInfoNames() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 0, 1),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          Info memory = new Info(Map.of(KEY, "mpi_shared_memory"));
          assertThat(sizeOf(world, Comm.TYPE_HW_GUIDED, memory)).isEqualTo(rank < 3 ? 3 : 1);
          assertThat(sizeOf(world, rank == 0 ? MPI.UNDEFINED : Comm.TYPE_RESOURCE_GUIDED, memory))
              .isEqualTo(new int[] {0, 2, 2, 1}[rank]);
          assertThat(sizeOf(world, Comm.TYPE_HW_GUIDED, MPI.INFO_NULL)).isZero();
          assertThat(sizeOf(world, Comm.TYPE_HW_GUIDED, new Info(Map.of(KEY, "gpu")))).isZero();
          Info all = new Info(Map.of("mpi_pset_name", Session.WORLD));
          assertThat(sizeOf(world, Comm.TYPE_RESOURCE_GUIDED, all)).isEqualTo(4);

          Info chosen = new Info();
          assertThat(sizeOf(world, Comm.TYPE_HW_UNGUIDED, chosen)).isEqualTo(rank < 3 ? 3 : 1);
          assertThat(chosen.get(KEY)).isEqualTo("mpi_shared_memory");
          assertThat(sizeOf(world.state().self, Comm.TYPE_HW_UNGUIDED, chosen)).isZero();

          Info hardware = MPI.getHwResourceInfo();
          for (int i = 0; i < hardware.size(); i++) {
            String type = hardware.getKey(i);
            assertThat(sizeOf(world, Comm.TYPE_HW_GUIDED, new Info(Map.of(KEY, type))) > 0)
                .as(type)
                .isEqualTo(Boolean.parseBoolean(hardware.get(type)));
          }
        });
  }
}
