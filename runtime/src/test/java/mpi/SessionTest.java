package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an open session does. {@code LifeCycleTest} has how a process opens and closes them. */
class SessionTest {
  private static Session open(Comm world) {
    return world.state().open(MPI.THREAD_MULTIPLE, MPI.ERRORS_RETURN);
  }

  private static Intracomm create(Group group, String tag) {
    return Intracomm.createFromGroup(group, tag, null, MPI.ERRORS_RETURN);
  }

  private static int[] everyones(Comm comm, int value) {
    int[] all = new int[comm.isInter() ? ((Intercomm) comm).getRemoteSize() : comm.getSize()];
    comm.allGather(new int[] {value}, 1, MPI.INT, all, 1, MPI.INT);
    return all;
  }

  @Test
  void itHasTwoProcessSetsAndItsOwnHandler() {
    ApiJob.run(
        3,
        world -> {
          try (Session session = open(world)) {
            assertThat(session.getPsets()).containsExactly("mpi://WORLD", "mpi://SELF");
            assertThat(session.getPsetInfo(session.getNthPset(0)).get("mpi_size")).isEqualTo("3");
            assertThat(session.getGroup("mpi://world").getRank()).isEqualTo(world.getRank());
            assertThat(create(session.getGroup(Session.SELF), "").getSize()).isOne();
            assertThat(session.getInfo().get("thread_level")).isEqualTo("MPI_THREAD_MULTIPLE");
            assertThat(session.getInfo().get("mpi_memory_alloc_kinds")).isEqualTo("mpi,system");
            assertFails(MPI.ERR_ARG, () -> session.setErrhandler(Errhandler.create((_, _) -> {})));
            List<Object> seen = new ArrayList<>();
            session.setErrhandler(
                Errhandler.createForSessions(
                    (failed, error) -> seen.addAll(List.of(failed, error.getErrorClass()))));
            assertFails(MPI.ERR_ARG, () -> session.getGroup("mpi://nothing"));
            assertFails(MPI.ERR_ARG, () -> session.getNthPset(2));
            session.callErrhandler(MPI.ERR_IO);
            assertThat(seen)
                .containsExactly(session, MPI.ERR_ARG, session, MPI.ERR_ARG, session, MPI.ERR_IO);
          }
        });
  }

  /** Ranks 0 and 2 both have place 0 in a group with rank 1, and rank 2 comes first. */
  @Test
  void groupsThatOverlapMayUseOneTag() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          Group all = open(world).getGroup(Session.WORLD);
          for (int[] pair : new int[][] {{0, 1}, {2, 1}}) {
            if (rank == pair[0] || rank == 1) {
              assertThat(everyones(create(all.incl(pair), "pair"), rank)).isEqualTo(pair);
            }
          }
          assertThat(everyones(create(world.getGroup(), "all"), rank)).containsExactly(0, 1, 2);
          assertThat(create(all.incl(new int[0]), "none").isNull()).isTrue();
          assertFails(MPI.ERR_GROUP, () -> create(all.excl(new int[] {rank}), "others"));
          assertFails(MPI.ERR_ARG, () -> create(all, "x".repeat(MPI.MAX_STRINGTAG_LEN + 1)));
        });
  }

  @Test
  void twoGroupsMakeAnIntercommunicatorThatOnlyTheirLeadersDescribe() {
    ApiJob.run(
        5,
        world -> {
          int rank = world.getRank();
          Group all = open(world).getGroup(Session.WORLD);
          int[][] sides = {{4, 0, 2}, {3, 1}};
          Group local = all.incl(sides[rank % 2]);
          Group remote = local.getRank() == 1 ? all.incl(sides[1 - rank % 2]) : null;
          Intercomm inter =
              Intercomm.createFromGroups(local, 1, remote, 1, "halves", null, MPI.ERRORS_RETURN);
          assertThat(everyones(inter, rank)).isEqualTo(sides[1 - rank % 2]);
          assertThat(everyones(inter.merge(rank % 2 == 1), rank)).containsExactly(4, 0, 2, 3, 1);
          assertThat(
                  Intercomm.createFromGroups(
                          local, 0, MPI.GROUP_EMPTY, 0, "", null, MPI.ERRORS_RETURN)
                      .isNull())
              .isTrue();
        });
  }

  @Test
  void closingOneEndsItsCommunicatorsAndNoOthers() {
    ApiJob.run(
        2,
        world -> {
          Session first = open(world);
          Group group = first.getGroup(Session.WORLD);
          Intracomm derived = create(group, "a").dup();
          Intracomm other = create(open(world).getGroup(Session.WORLD), "b");
          first.close();
          first.close();
          assertThat(List.of(first.isNull(), derived.isNull())).containsOnly(true);
          assertFails(MPI.ERR_COMM, derived::barrier);
          assertFails(MPI.ERR_SESSION, first::getInfo);
          assertFails(MPI.ERR_SESSION, () -> create(group, "late"));
          assertThat(everyones(other, world.getRank())).containsExactly(0, 1);
        });
  }

  @Test
  void closingReleasesWhatItsCommunicatorsHeldAndWaitsForNoOtherSend() {
    ApiJob.run(
        1,
        world -> {
          RankState state = world.state();
          byte[] data = new byte[100_000];
          state.bufferedSends().attach(MPI.BUFFER_AUTOMATIC);
          world.bSend(data, data.length, MPI.BYTE, 0, 0);
          try (Session session = open(world)) {
            assertThat(create(session.getGroup(Session.WORLD), "").agree(1)).isOne();
            assertThat(state.recovery.retainedEntries()).isPositive();
          }
          world.recv(data, data.length, MPI.BYTE, 0, 0);
          assertThat(state.recovery.retainedEntries()).isZero();
        });
  }

  @Test
  void aBufferedSendUsesTheNearestBufferAndAFlushOnlyWaitsForEarlierOnes() {
    ApiJob.run(
        1,
        world -> {
          int bytes = 100_000;
          byte[] data = new byte[bytes];
          Session session = open(world);
          Intracomm comm = create(session.getGroup(Session.SELF), "").dup();
          Runnable send = () -> comm.bSend(data, bytes, MPI.BYTE, 0, 0);
          assertFails(MPI.ERR_BUFFER, send::run);
          session.attachBuffer(MPI.BUFFER_AUTOMATIC);
          assertFails(MPI.ERR_BUFFER, () -> world.bSend(data, bytes, MPI.BYTE, 0, 0));
          comm.attachBuffer(bytes - 1);
          assertFails(MPI.ERR_BUFFER, send::run);
          assertFails(MPI.ERR_BUFFER, () -> comm.attachBuffer(data));
          assertThat(comm.detachBuffer()).isEmpty();
          data[0] = 1;
          send.run();
          Request flush = session.iFlushBuffer();
          data[0] = 2;
          send.run();
          comm.flushBuffer();
          assertThat(flush.test()).isFalse();
          comm.recv(data, bytes, MPI.BYTE, 0, 0);
          assertThat(data[0]).isOne();
          flush.waitFor();
          Request last = comm.iRecv(data, bytes, MPI.BYTE, 0, 0);
          assertThat(session.detachBuffer()).isSameAs(MPI.BUFFER_AUTOMATIC);
          last.waitFor();
          assertThat(data[0]).isEqualTo((byte) 2);
          assertThat(world.state().messenger.blocks().usedBytes()).isLessThan(bytes);
        });
  }
}
