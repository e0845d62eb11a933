package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommunicatorTest {
  private static final ThreadJob FIVE = ThreadJob.inPods(0, 1, 0, 1, 1);

  /** The world ranks of a communicator's members, or of its remote group, asked over it. */
  static int[] members(Comm comm, Intracomm world) {
    int[] all = new int[comm instanceof Intercomm inter ? inter.getRemoteSize() : comm.getSize()];
    comm.allGather(new int[] {world.getRank()}, 1, MPI.INT, all, 1, MPI.INT);
    return all;
  }

  /** Even ranks against odd ones. */
  static Intercomm halves(Intracomm world) {
    int side = world.getRank() % 2;
    return world.createIntercomm(world.split(side, 0), 0, 1 - side, 9);
  }

  @Test
  void aDuplicateHasItsOwnMessages() {
    ApiJob.run(
        2,
        world -> {
          // Ranks that have made different numbers of communicators must still agree.
          for (int i = 0; i < world.getRank(); i++) {
            world.state().self.dup().free();
          }
          Intracomm copy = world.clone();
          int other = 1 - world.getRank();
          Request[] sends = {
            world.iSend(new int[] {1}, 1, MPI.INT, other, 0),
            copy.iSend(new int[] {2}, 1, MPI.INT, other, 0)
          };
          int[] got = {0};
          copy.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
          assertThat(got).containsExactly(2);
          Request pending = copy.iRecv(got, 1, MPI.INT, other, 5);
          copy.send(new int[] {3}, 1, MPI.INT, other, 5);
          copy.free();
          pending.waitFor();
          assertThat(got).containsExactly(3);
          world.recv(got, 1, MPI.INT, other, 0);
          Request.waitAll(sends);
          assertThat(copy.isNull()).isTrue();
          assertFails(MPI.ERR_COMM, copy::barrier);
          assertFails(MPI.ERR_COMM, copy::free);
          assertFails(MPI.ERR_COMM, world::free);
        });
  }

  @Test
  void iDupDoesNotWaitForTheOthers() {
    ApiJob.run(
        2,
        world -> {
          if (world.getRank() == 1) {
            world.recv(null, 0, MPI.BYTE, 0, 0);
          }
          Intracomm first = world.iDup();
          Intracomm second = world.iDup();
          second.setErrhandler(MPI.ERRORS_ABORT);
          if (world.getRank() == 0) {
            assertFails(MPI.ERR_COMM, first::getRank);
            assertFails(MPI.ERR_REQUEST, first.getRequest()::free);
            world.send(null, 0, MPI.BYTE, 1, 0);
          }
          Request.waitAll(new Request[] {second.getRequest(), first.getRequest()});
          assertThat(members(second, world)).containsExactly(0, 1);
          assertThat(second.getErrhandler()).isSameAs(MPI.ERRORS_ABORT);
          first.disconnect();
          assertThat(first.isNull()).isTrue();
        });
  }

  @Test
  void splitsOrderByKeyAndThenByRank() {
    ApiJob.run(
        FIVE,
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          Intracomm part = world.split(rank == 2 ? MPI.UNDEFINED : 7, rank == 0 ? 1 : -1);
          assertThat(part.isNull()).isEqualTo(rank == 2);
          if (rank != 2) {
            assertThat(members(part, world)).containsExactly(1, 3, 4, 0);
            assertThat(Comm.compare(world, part)).isEqualTo(MPI.UNEQUAL);
            assertThat(part.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
          }
          assertThat(members(world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL), world))
              .isEqualTo(rank == 0 || rank == 2 ? new int[] {0, 2} : new int[] {1, 3, 4});
          assertThat(Comm.compare(world, world)).isEqualTo(MPI.IDENT);
          assertThat(Comm.compare(world, world.dup())).isEqualTo(MPI.CONGRUENT);
          assertThat(Comm.compare(world, world.split(0, -rank))).isEqualTo(MPI.SIMILAR);
          assertFails(MPI.ERR_ARG, () -> world.split(-5, 0));
          assertFails(MPI.ERR_ARG, () -> world.splitType(77, 0, null));
        });
  }

  @Test
  void groupsBecomeCommunicatorsInTheirOwnOrder() {
    ApiJob.run(
        FIVE,
        MPI.THREAD_SINGLE,
        world -> {
          int[] mine = world.getRank() % 2 == 0 ? new int[] {4, 0, 2} : new int[] {3, 1};
          Group group = world.getGroup().incl(mine);
          Intracomm created = world.create(group);
          assertThat(members(created, world)).isEqualTo(mine);
          assertThat(world.create(MPI.GROUP_EMPTY).isNull()).isTrue();
          assertFails(MPI.ERR_GROUP, () -> created.create(world.getGroup()));
          int[] order = {3, 0, 4, 1, 2};
          for (int size = 1; size <= 5; size++) {
            Group some = world.getGroup().incl(Arrays.copyOf(order, size));
            if (some.getRank() != MPI.UNDEFINED) {
              assertThat(members(world.createGroup(some, 3), world))
                  .isEqualTo(Arrays.copyOf(order, size));
            }
          }
          group.free();
          assertFails(MPI.ERR_GROUP, () -> world.create(group));
        });
  }

  @Test
  void anIntercommunicatorAddressesTheOtherGroup() {
    ApiJob.run(
        FIVE,
        MPI.THREAD_SINGLE,
        world -> {
          boolean even = world.getRank() % 2 == 0;
          int[] remote = even ? new int[] {1, 3} : new int[] {0, 2, 4};
          Intercomm inter = halves(world);
          assertThat(List.of(inter.getRank(), inter.getSize(), inter.getRemoteGroup().getSize()))
              .containsExactly(world.getRank() / 2, 5 - remote.length, remote.length);
          Intercomm copy = inter.dup();
          assertThat(members(copy, world)).isEqualTo(remote);
          assertThat(Comm.compare(inter, copy)).isEqualTo(MPI.CONGRUENT);
          assertThat(Comm.compare(inter, world)).isEqualTo(MPI.UNEQUAL);
          if (inter.getRank() < 2) {
            int[] value = {world.getRank()};
            Status status =
                inter.sendRecvReplace(value, 1, MPI.INT, inter.getRank(), 0, MPI.ANY_SOURCE, 0);
            assertThat(List.of(value[0], status.getSource()))
                .containsExactly(world.getRank() ^ 1, inter.getRank());
          }
          assertThat(members(inter.merge(even), world)).containsExactly(1, 3, 0, 2, 4);
          assertThat(members(copy.merge(true), world)).containsExactly(0, 2, 4, 1, 3);
          for (Intercomm pair :
              List.of(
                  inter.split(inter.getRank(), 0),
                  inter.create(inter.getGroup().incl(new int[] {1})))) {
            if (!pair.isNull()) {
              assertThat(members(pair, world)).containsExactly(world.getRank() ^ 1);
            }
          }
          assertThat(inter.split(inter.getRank(), 0).isNull()).isEqualTo(world.getRank() == 4);
        });
  }

  @Test
  void attributesFollowTheirCallbacks() {
    ApiJob.run(
        1,
        world -> {
          List<Object> deleted = new ArrayList<>();
          int plain = Comm.createKeyval();
          int counted =
              Comm.createKeyval(
                  new AttributeCallbacks<>() {
                    @Override
                    public Object copy(Comm comm, int keyval, Object value) {
                      return value instanceof Integer number ? number + 1 : null;
                    }

                    @Override
                    public void delete(Comm comm, int keyval, Object value) {
                      deleted.add(value);
                    }
                  });
          world.setAttr(plain, "kept");
          world.setAttr(counted, "private");
          assertThat(world.dup().getAttr(counted)).isNull();
          world.setAttr(counted, 1);
          Intracomm copy = world.dup();
          assertThat(List.of(copy.getAttr(plain), copy.getAttr(counted)))
              .containsExactly("kept", 2);
          world.deleteAttr(counted);
          world.state().self.setAttr(counted, "at Finalize");
          Comm.freeKeyval(counted);
          copy.free();
          assertThat(world.getAttr(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
          assertFails(MPI.ERR_KEYVAL, () -> world.getAttr(counted));
          assertFails(MPI.ERR_KEYVAL, () -> world.setAttr(MPI.TAG_UB, 1));
          assertFails(MPI.ERR_KEYVAL, () -> world.setAttr(Datatype.createKeyval(), 1));
          world.state().finish();
          assertThat(deleted).containsExactly("private", 1, 2, "at Finalize");
        });
  }

  @Test
  void hintsAreCopiedAndNamesAreNot() {
    ApiJob.run(
        1,
        world -> {
          Info info = new Info();
          info.set("a", "1");
          world.setInfo(info);
          info.set("a", "2");
          assertThat(world.getName()).isEqualTo("MPI_COMM_WORLD");
          Intracomm copy = world.dup();
          assertThat(copy.getInfo().get("a")).isEqualTo("1");
          assertThat(world.dupWithInfo(info).getInfo().get("a")).isEqualTo("2");
          Intracomm later = world.iDupWithInfo(info);
          later.getRequest().waitFor();
          assertThat(later.getInfo().get("a")).isEqualTo("2");
          assertThat(copy.getName()).isEmpty();
          copy.setName("x".repeat(500));
          assertThat(copy.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
          info.free();
          assertFails(MPI.ERR_INFO, () -> world.setInfo(info));
        });
  }
}
