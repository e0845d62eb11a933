package dev.rankwire.agent.inquiry;

import static java.util.stream.Collectors.joining;

import dev.rankwire.pmi.protocol.CallNames;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.Kind;
import dev.rankwire.pmi.protocol.RankDump.State;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says where the ranks are, in one line for all that are alike. */
final class RankGroups {
  private static final int MAX_LINES = 40;

  /** More ranks than this at one line of the program are not told apart by their peers. */
  private static final int MAX_VARIANTS = 8;

  private record Place(State state, boolean moving, String call, String site) {}

  private record Group(Place place, List<Integer> ranks, String detail) {}

  private final WaitGraph graph;

  RankGroups(WaitGraph graph) {
    this.graph = graph;
  }

  List<String> lines() {
    List<Group> groups = new ArrayList<>();
    groupBy(graph.ranks().keySet(), this::placeOf)
        .forEach((place, ranks) -> groups.addAll(split(place, ranks)));
    groups.sort(Comparator.comparing(group -> group.ranks().getFirst()));
    if (groups.size() <= MAX_LINES) {
      return groups.stream().map(RankGroups::describe).toList();
    }
    // The odd ones out say the most.
    groups.sort(Comparator.comparing(group -> group.ranks().size()));
    return Stream.concat(
            groups.stream().limit(MAX_LINES).map(RankGroups::describe),
            Stream.of(
                "and the other ranks are at "
                    + (groups.size() - MAX_LINES)
                    + (groups.size() == MAX_LINES + 1 ? " more place" : " more places")))
        .toList();
  }

  private Place placeOf(int rank) {
    RankDump where = graph.at(rank);
    return graph.moving().contains(rank)
        ? new Place(State.CALLING, true, "", where.site())
        : new Place(where.state(), false, where.call(), where.site());
  }

  /** By their peers; or, as in a halo exchange, by how far away their peers are. */
  private List<Group> split(Place place, List<Integer> ranks) {
    if (place.moving()) {
      return List.of(new Group(place, ranks, ""));
    }
    Map<String, List<Integer>> variants = groupBy(ranks, rank -> detailOf(rank, false));
    Map<String, List<Integer>> relative = groupBy(ranks, rank -> detailOf(rank, true));
    if (ranks.size() > 2 && relative.size() < variants.size()) {
      variants = relative;
    }
    if (variants.size() > MAX_VARIANTS) {
      return List.of(new Group(place, ranks, " with various peers,"));
    }
    return variants.entrySet().stream()
        .map(
            each ->
                new Group(
                    place,
                    each.getValue(),
                    each.getValue().size() == 1
                        ? detailOf(each.getValue().getFirst(), false)
                        : each.getKey()))
        .toList();
  }

  /** A collective's own messages mean nothing to the user. */
  private String detailOf(int rank, boolean relative) {
    RankDump where = graph.at(rank);
    List<Wait> waits =
        where.waits().stream().filter(wait -> wait.kind() != Kind.COLLECTIVE).toList();
    boolean inCollective =
        waits.size() < where.waits().size() && !CallNames.inJava(where.call()).startsWith("wait");
    if (waits.isEmpty() || inCollective) {
      return "";
    }
    boolean plain =
        waits.size() == 1 && CallNames.inJava(where.call()).matches("recv|send|[sr]Send");
    return waits.stream()
        .map(
            wait ->
                describe(
                    wait, plain, relative ? distance(rank, wait.peer()) : peerName(wait.peer())))
        .collect(joining(" and ", plain ? " " : " with ", ","));
  }

  private String distance(int rank, int peer) {
    if (peer < 0) {
      return peerName(peer);
    }
    int size = graph.ranks().size();
    int ahead = Math.floorMod(peer - rank, size);
    return ahead == 0 ? "itself" : ahead <= size / 2 ? "rank+" + ahead : "rank-" + (size - ahead);
  }

  private static String peerName(int peer) {
    return switch (peer) {
      case RankDump.ANY -> "any rank";
      case RankDump.REMOTE_PEER -> "another world";
      default -> Integer.toString(peer);
    };
  }

  private static String describe(Wait wait, boolean plain, String peer) {
    String tag = wait.tag() == RankDump.ANY ? ", any tag" : ", tag " + wait.tag();
    return switch (wait.kind()) {
      case RECEIVE -> (plain ? "from " : "a receive from ") + peer + tag;
      case SEND -> (plain ? "to " : "a send to ") + peer + tag;
      case COLLECTIVE, MORE -> "more";
    };
  }

  private static String describe(Group group) {
    Place place = group.place();
    boolean one = group.ranks().size() == 1;
    String is = one ? "is " : "are ";
    String has = one ? "has " : "have ";
    String at = place.site().isEmpty() ? "" : " at " + place.site();
    String predicate =
        switch (place.state()) {
          case WAITING -> is + "in " + place.call() + group.detail() + at;
          case CALLING ->
              is
                  + (place.moving() ? "moving messages, and " + is + "now" : "in " + place.call())
                  + at;
          case FOREIGN_CALLING -> is + "in " + place.call() + at;
          case OUTSIDE, FOREIGN_OUTSIDE ->
              is + "outside MPI," + (place.call().isEmpty() ? "" : " in " + place.call()) + at;
          case UNINITIALIZED -> has + "not called Init";
          case FINALIZED -> has + "finalized, and not exited";
          case EXITED -> has + "exited";
          case FOREIGN ->
              (place.site().isEmpty() ? is + "in another MPI library" : is + place.site())
                  + ", and cannot be looked into";
          case SILENT -> "did not answer";
        };
    return RankRanges.named(group.ranks()) + " " + predicate.replaceFirst(",$", "");
  }

  private static <K> Map<K, List<Integer>> groupBy(
      Collection<Integer> ranks, Function<Integer, K> key) {
    return ranks.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
