package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.collective.allreduce.RecursiveDoublingAllreduce;
import dev.rankwire.runtime.collective.broadcast.BinomialBroadcast;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a pod's members a segment, by messages: member 0 makes it and says where it is, and then
 * all vote. Either every member gets it or none does, unless a process fails meanwhile.
 */
final class SegmentSetup {
  private final Team team;
  private final @Nullable SegmentMemory memory;
  private final long[] where = new long[SegmentMemory.ADDRESS_LONGS];

  /** First this member's vote, and then the lowest of all: 1 for yes. */
  private final long[] vote = {0};

  private boolean mapped;

  SegmentSetup(Rank rank, Team team, CollectiveKind kind) {
    this.team = team;
    memory = SegmentMemory.reserve(rank, SegmentLayout.of(team.size(), kind));
  }

  void plan(Plan plan, PlanBuffers buffers) {
    long wherePlace = buffers.add(Region.of(where));
    long votePlace = buffers.add(Region.of(vote));
    if (team.me() == 0) {
      map();
    }
    BinomialBroadcast.plan(plan, team, wherePlace, (long) where.length * Long.BYTES, 0);
    plan.await();
    if (team.me() != 0) {
      plan.run(this::map);
    }
    plan.useReduction(Reduction.of(Operator.MIN, Operand.LONG));
    RecursiveDoublingAllreduce.plan(plan, team, votePlace, votePlace, Long.BYTES);
    plan.await();
  }

  /** Once the plan has run: the segment if all have it, and otherwise null, with nothing kept. */
  @Nullable SegmentMemory finish(@Nullable MpiFailure failure, long call) {
    if (memory == null) {
      return null;
    } else if (failure == null && vote[0] == 1) {
      memory.closeFile();
      return memory;
    } else if (failure != null && mapped) {
      // Other members may have seen the vote succeed, and must not wait for this one.
      Segment segment = new Segment(memory.address(), memory.layout(), team.me());
      PeerWatch.share(segment, failure);
      segment.leaveForGood(call);
    }
    memory.close();
    return null;
  }

  /** Every member's, once all have voted. It is empty for a flat pod. */
  static List<Locality> localities(SegmentMemory memory) {
    int members = memory.layout().members();
    List<Locality> all = new ArrayList<>();
    for (int member = 0; member < members && !Roles.isFlat(members); member++) {
      all.add(Locality.readFrom(localityOf(memory, member)));
    }
    return all;
  }

  private void map() {
    if (memory == null) {
      return;
    }
    try {
      if (team.me() == 0) {
        System.arraycopy(memory.create(), 0, where, 0, where.length);
      } else if (!memory.join(where)) {
        return;
      }
    } catch (IOException outOfFilesOrNotAllowed) {
      // Its vote stays "no", and messages give the same results.
      return;
    }
    if (!Roles.isFlat(team.size())) {
      Locality.current().writeTo(localityOf(memory, team.me()));
    }
    mapped = true;
    vote[0] = 1;
  }

  private static long localityOf(SegmentMemory memory, int member) {
    return memory.address() + memory.layout().part(member) + SegmentLayout.LOCALITY;
  }
}
