package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.memory.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The exchange of MPI_Dist_graph_create, where any rank may give any edge. */
public final class DistributedGraph {
  /** The edges that end and start at one rank. */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
  public record Adjacency(
      int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {}

  /** One end of an edge, on its way to the rank that is at that end. */
  private record End(int owner, boolean incoming, int neighbor, int weight) {
    static final int INTS = 3;

    IntStream encode() {
      return IntStream.of(incoming ? 1 : 0, neighbor, weight);
    }
  }

  private DistributedGraph() {}

  /**
   * Tells both ends of each edge about it, and returns this rank's edges. Collective.
   *
   * @param run runs a collective to its end, and throws its failure
   */
  public static Adjacency distribute(
      Membership members,
      Consumer<Schedule> run,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int[] weights) {
    List<End> ends = new ArrayList<>();
    for (int node = 0, edge = 0; node < sources.length; node++) {
      for (int i = 0; i < degrees[node]; i++, edge++) {
        ends.add(new End(sources[node], false, destinations[edge], weights[edge]));
        ends.add(new End(destinations[edge], true, sources[node], weights[edge]));
      }
    }
    List<End> mine = exchange(members, run, ends);
    List<End> in = mine.stream().filter(End::incoming).toList();
    List<End> out = mine.stream().filter(end -> !end.incoming()).toList();
    return new Adjacency(
        in.stream().mapToInt(End::neighbor).toArray(),
        in.stream().mapToInt(End::weight).toArray(),
        out.stream().mapToInt(End::neighbor).toArray(),
        out.stream().mapToInt(End::weight).toArray());
  }

  private static List<End> exchange(Membership members, Consumer<Schedule> run, List<End> ends) {
    int[] sendCounts = new int[members.localSize()];
    int[] receiveCounts = new int[members.localSize()];
    ends.forEach(end -> sendCounts[end.owner()] += End.INTS);
    run.accept(members.collectives().alltoall(Region.of(sendCounts), Region.of(receiveCounts)));
    int[] sent =
        ends.stream()
            .sorted(Comparator.comparingInt(End::owner))
            .flatMapToInt(End::encode)
            .toArray();
    int[] got = new int[Arrays.stream(receiveCounts).sum()];
    run.accept(
        members.collectives().alltoallv(blocks(sent, sendCounts), blocks(got, receiveCounts)));
    List<End> mine = new ArrayList<>();
    for (int i = 0; i < got.length; i += End.INTS) {
      mine.add(new End(members.communicator().rank(), got[i] == 1, got[i + 1], got[i + 2]));
    }
    return mine;
  }

  private static Region[] blocks(int[] array, int[] counts) {
    Region[] blocks = new Region[counts.length];
    long start = 0;
    for (int i = 0; i < counts.length; i++) {
      blocks[i] = Region.of(array).slice(start, (long) counts[i] * Integer.BYTES);
      start += blocks[i].size();
    }
    return blocks;
  }
}
