package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopologyTest {
  private static int[] dims(int ranks, int... given) {
    CartComm.createDims(ranks, given);
    return given;
  }

  @Test
  void dimensionsAreAsEvenAsTheyCanBe() {
    assertThat(dims(6, 0, 0)).containsExactly(3, 2);
    assertThat(dims(7, 0, 0)).containsExactly(7, 1);
    assertThat(dims(6, 0, 3, 0)).containsExactly(2, 3, 1);
    assertThat(dims(72, 0, 0)).containsExactly(9, 8);
    assertThat(dims(1 << 30, 0, 0, 0, 0, 0)).containsOnly(64);
    assertThat(dims(1)).isEmpty();
    assertFails(MPI.ERR_DIMS, () -> dims(7, 0, 3, 0));
    assertFails(MPI.ERR_DIMS, () -> dims(6, 3, 1));
    assertFails(MPI.ERR_DIMS, () -> dims(6, -1, 0));
    assertFails(MPI.ERR_DIMS, () -> dims(0, 0));
  }

  @Test
  void aGridKnowsItsCoordinatesShiftsAndRows() {
    ApiJob.run(
        7,
        world -> {
          int rank = world.getRank();
          boolean[] periods = {false, true};
          assertFails(MPI.ERR_DIMS, () -> world.createCart(new int[] {4, 2}, periods, false));
          assertFails(MPI.ERR_DIMS, () -> world.createCart(new int[] {0, 2}, periods, false));
          CartComm made = world.createCart(new int[] {2, 3}, periods, true);
          if (rank == 6) {
            assertThat(made.isNull()).isTrue();
            assertFails(MPI.ERR_COMM, () -> made.getCoords(0));
            return;
          }
          CartComm grid = made.dup();
          CartParms parms = grid.getTopo();
          assertThat(
                  List.of(
                      grid.getTopology(),
                      parms.getDimCount(),
                      parms.getDim(1),
                      parms.getCoord(0),
                      parms.getCoord(1)))
              .containsExactly(MPI.CART, 2, 3, rank / 3, rank % 3);
          assertThat(grid.getRank(new int[] {1, -1})).isEqualTo(5);
          assertThat(grid.shift(0, 1).getRankDest()).isEqualTo(rank < 3 ? rank + 3 : MPI.PROC_NULL);
          assertThat(grid.shift(1, 4).getRankSource()).isEqualTo(rank / 3 * 3 + (rank + 2) % 3);
          assertThat(grid.map(new int[] {4}, periods)).isEqualTo(rank < 4 ? rank : MPI.UNDEFINED);
          CartComm row = grid.sub(new boolean[] {false, true});
          assertThat(row.getTopo().getPeriod(0)).isTrue();
          assertThat(CommunicatorTest.members(row, world))
              .isEqualTo(IntStream.range(0, 3).map(i -> rank / 3 * 3 + i).toArray());
          assertThat(grid.sub(new boolean[2]).getSize()).isEqualTo(1);
          int[] around = {-9, -9, -9, -9};
          grid.neighborAllGather(new int[] {rank}, 1, MPI.INT, around, 1, MPI.INT);
          assertThat(around)
              .containsExactly(
                  rank < 3 ? -9 : rank - 3,
                  rank < 3 ? rank + 3 : -9,
                  rank / 3 * 3 + (rank + 2) % 3,
                  rank / 3 * 3 + (rank + 1) % 3);
          assertFails(MPI.ERR_ARG, () -> grid.getRank(new int[] {2, 0}));
          assertFails(MPI.ERR_RANK, () -> grid.getCoords(6));
          assertFails(MPI.ERR_DIMS, () -> grid.shift(2, 1));
        });
  }

  @Test
  void aPersistentHaloExchangeWorksInsideOneArray() {
    ApiJob.run(
        2,
        world -> {
          CartComm ring = world.createCart(new int[] {2}, new boolean[] {true}, false);
          int[] cells = new int[4];
          int[] ones = {1, 1};
          Datatype[] types = {MPI.INT, MPI.INT};
          Prequest halo =
              ring.neighborAllToAllwInit(
                  cells, ones, new int[] {4, 8}, types, cells, ones, new int[] {0, 12}, types);
          for (int step = 0; step < 300; step += 100) {
            cells[1] = step + 10 * ring.getRank() + 1;
            cells[2] = cells[1] + 1;
            halo.start();
            halo.waitFor();
            int other = step + 10 * (1 - ring.getRank());
            assertThat(List.of(cells[0], cells[3])).containsExactly(other + 2, other + 1);
          }
          halo.free();
        });
  }

  @Test
  void aGraphGivesNeighboursInItsOrder() {
    ApiJob.run(
        4,
        world -> {
          int[] index = {2, 3, 4};
          int[] edges = {2, 1, 0, 0};
          assertFails(MPI.ERR_RANK, () -> world.createGraph(index, new int[] {3, 1, 0, 0}, false));
          assertFails(MPI.ERR_ARG, () -> world.createGraph(new int[] {2, 1}, edges, false));
          assertFails(MPI.ERR_TOPOLOGY, () -> world.createGraph(new int[5], edges, false));
          assertFails(
              MPI.ERR_TOPOLOGY,
              () -> world.neighborAllGather(edges, 1, MPI.INT, index, 1, MPI.INT));
          GraphComm star = world.createGraph(index, edges, false);
          assertThat(star.isNull()).isEqualTo(world.getRank() == 3);
          if (!star.isNull()) {
            assertThat(star.dup().getTopology()).isEqualTo(MPI.GRAPH);
            assertThat(star.getDims().getEdgeCount()).isEqualTo(4);
            assertThat(star.getNeighbors(0)).containsExactly(2, 1);
            assertThat(star.map(index, edges)).isEqualTo(world.getRank());
            int[] got = new int[star.getRank() == 0 ? 2 : 1];
            star.neighborAllToAll(
                new int[] {10 * star.getRank() + 1, 2}, 1, MPI.INT, got, 1, MPI.INT);
            assertThat(got)
                .isEqualTo(
                    List.of(new int[] {21, 11}, new int[] {2}, new int[] {1}).get(star.getRank()));
            assertFails(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
          }
        });
  }

  @Test
  void bothEndsLearnOfAnEdgeThatAThirdRankGave() {
    ApiJob.run(
        3,
        world -> {
          int rank = world.getRank();
          int next = (rank + 1) % 3;
          int previous = (rank + 2) % 3;
          GraphComm told =
              world.createDistGraph(
                  new int[] {next},
                  new int[] {1},
                  new int[] {previous},
                  new int[] {10 + next},
                  MPI.INFO_NULL,
                  false);
          DistGraphNeighbors edges = told.getDistGraphNeighbors();
          assertThat(
                  List.of(
                      edges.getInDegree(),
                      edges.getSource(0),
                      edges.getSourceWeight(0),
                      edges.getOutDegree(),
                      edges.getDestination(0),
                      edges.getDestinationWeight(0)))
              .containsExactly(1, previous, 10 + previous, 1, next, 10 + rank);
          GraphComm adjacent =
              world.createDistGraphAdjacent(new int[] {previous}, new int[] {next}, null, false);
          assertThat(List.of(edges.isWeighted(), adjacent.getDistGraphNeighbors().isWeighted()))
              .containsExactly(true, false);
          for (GraphComm ring : List.of(told, adjacent)) {
            assertThat(ring.getTopology()).isEqualTo(MPI.DIST_GRAPH);
            int[] got = new int[3];
            int[] one = {1};
            ring.neighborAllGatherv(new int[] {rank}, 1, MPI.INT, got, one, new int[] {2}, MPI.INT);
            ring.iNeighborAllToAllv(
                    new int[] {0, rank + 5}, one, one, MPI.INT, got, one, one, MPI.INT)
                .waitFor();
            assertThat(got).containsExactly(0, previous + 5, previous);
            assertFails(MPI.ERR_TOPOLOGY, ring::getDims);
          }
          assertFails(
              MPI.ERR_RANK,
              () -> world.createDistGraphAdjacent(new int[] {3}, new int[0], null, false));
        });
  }
}
