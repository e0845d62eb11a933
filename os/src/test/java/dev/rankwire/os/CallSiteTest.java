package dev.rankwire.os;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.os.ProcessSymbols.Location;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallSiteTest {
  /** Each frame is MODULE:SYMBOL, innermost first. */
  @ParameterizedTest
  @CsvSource({
    "libc.so.6:__sched_yield libmpi.so.12:MPIR_Wait libmpi.so.12:PMPI_Recv a:f a:main, true, MPI_Recv, 3",
    "libmpich.so.12:MPI_Alltoall libmpich.so.12: libmpich.so.12:PMPI_File_write_all a:f, true, MPI_File_write_all, 3",
    "libmpi.so.12:PMPI_Recv libmpifort.so.12:pmpi_recv_ a:mpi_setup_, true, MPI_Recv, 2",
    "libmpi.so.40:PMPI_Recv a:MPI_Exchange a:main, true, MPI_Recv, 1",
    "libmpi.so.40:PMPI_Recv libtool.so:MPI_Recv a:main, true, MPI_Recv, 2",
    "libmpi.so.40:PMPI_Bcast MPI.cpython-312.so:__pyx_bcast python3.12:eval, true, MPI_Bcast, 2",
    "a:MPIR_Wait a:PMPI_Wait a:mpi_wait_f08_ a:solve_, true, MPI_Wait, 3",
    "libc.so.6:usleep libmpi.so.40:ompi_mpi_finalize a:main, true, MPI_Finalize, 2",
    "mca_pml_ob1.so:recv libmpi_mpifh.so.40:ompi_recv_f a:main, true, MPI_Recv, 2",
    "libopen-pal.so.40:opal_progress libmpi.so.40:ompi_request_wait a:main, true, MPI, 2",
    "libopen-pal.so.40:progress_engine libc.so.6:start_thread, true, MPI, -1",
    "libc.so.6:clock_nanosleep libc.so.6:__sleep@@GLIBC_2.2.5 a:f, false, sleep, 2",
    "libmesh.so:refine a:main, false, '', 0",
    "libc.so.6:epoll_wait libucs.so.0:ucs_event_set_wait, false, '', -1",
    "libc.so.6:read, false, '', -1"
  })
  void findsTheCallAndItsCaller(String stack, boolean inMpi, String call, int caller) {
    List<Location> frames =
        Stream.of(stack.split(" ", -1))
            .map(frame -> frame.split(":", -1))
            .map(parts -> new Location("/lib/" + parts[0], 0, parts[1], parts[1], "", 0))
            .toList();
    assertThat(CallSite.of(frames)).isEqualTo(new CallSite(inMpi, call, caller));
  }

  @Test
  void aSiteWithNoLineGivesTheOffset() {
    assertThat(new Location("/bin/a", 0x1f, "f", "g", "/src/a.c", 3).site()).isEqualTo("g (a.c:3)");
    assertThat(new Location("/bin/a", 0x1f, "f", "f", "", 0).site()).isEqualTo("f (a+0x1f)");
    assertThat(new Location("/bin/a", 0x1f, "", "", "", 0).site()).isEqualTo("a+0x1f");
  }
}
