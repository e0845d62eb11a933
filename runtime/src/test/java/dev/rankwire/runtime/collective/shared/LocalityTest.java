package dev.rankwire.runtime.collective.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On the sysfs of a machine with 2 sockets, 4 NUMA nodes, 16 last-level caches and 96 cores. */
class LocalityTest {
  private static final int CORES = 96;

  @TempDir static Path sysfs;

  @BeforeAll
  static void describeMachine() throws IOException {
    for (int cpu = 0; cpu < CORES; cpu++) {
      list(cpu, "topology/core_siblings_list", 48);
      list(cpu, "node" + cpu / 24 + "/cpulist", 24);
      list(cpu, "cache/index2/shared_cpu_list", 1);
      list(cpu, "cache/index3/shared_cpu_list", 6);
    }
  }

  /** Each core's second hardware thread comes after all the first ones. */
  private static void list(int cpu, String file, int cores) throws IOException {
    int first = cpu / cores * cores;
    int last = first + cores - 1;
    Path path = sysfs.resolve("cpu" + cpu).resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(
        path, first + "-" + last + "," + (first + CORES) + "-" + (last + CORES) + "\n");
  }

  private static Locality boundTo(int... cpus) {
    BitSet allowed = new BitSet();
    IntStream.of(cpus).forEach(allowed::set);
    return Locality.of(sysfs, allowed);
  }

  @Test
  void aRankIsInTheDomainsThatHoldAllItsCpus() {
    assertThat(boundTo(80, 80 + CORES)).isEqualTo(new Locality(48, 72, 78));
    assertThat(boundTo(72, 80)).isEqualTo(new Locality(48, 72, Locality.UNKNOWN));
    Locality nowhere = new Locality(Locality.UNKNOWN, Locality.UNKNOWN, Locality.UNKNOWN);
    assertThat(boundTo(0, 80)).isEqualTo(nowhere);
    assertThat(boundTo(1000)).as("a CPU that sysfs does not show").isEqualTo(nowhere);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 41, 95})
  void aTreeEntersEachDomainByOneEdge(int root) {
    List<Locality> ranks =
        new ArrayList<>(IntStream.range(0, CORES).mapToObj(LocalityTest::boundTo).toList());
    Collections.shuffle(ranks, new Random(root));
    int[] parents = parents(ranks, root);
    int[] domains = {2, 4, 16};
    for (int level = 0; level < Locality.LEVELS; level++) {
      int crossings = 0;
      for (int rank = 0; rank < CORES; rank++) {
        crossings += ranks.get(rank).at(level) != ranks.get(parents[rank]).at(level) ? 1 : 0;
      }
      assertThat(crossings).isEqualTo(domains[level] - 1);
    }
  }

  @Test
  void ranksThatAreNotBoundStillGetAShallowTree() {
    List<Locality> ranks = Collections.nCopies(192, boundTo(0, 80));
    int[] parents = parents(ranks, 100);
    for (int rank = 0; rank < parents.length; rank++) {
      assertThat(parents[parents[parents[rank]]]).isEqualTo(100);
      assertThat(new LocalityTree(ranks, rank, 100).children().length).isLessThanOrEqualTo(16);
    }
  }

  /** The root is its own parent. Checks that parents and children agree. */
  private static int[] parents(List<Locality> ranks, int root) {
    int[] parents = new int[ranks.size()];
    parents[root] = root;
    int edges = 0;
    for (int rank = 0; rank < parents.length; rank++) {
      for (int child : new LocalityTree(ranks, rank, root).children()) {
        assertThat(new LocalityTree(ranks, child, root).parent()).containsExactly(rank);
        parents[child] = rank;
        edges++;
      }
    }
    assertThat(edges).isEqualTo(parents.length - 1);
    return parents;
  }
}
