package dev.rankwire.runtime.collective.planner;

import static dev.rankwire.runtime.collective.plan.PlanBuffers.RECEIVE;
import static dev.rankwire.runtime.collective.plan.PlanBuffers.SEND;

import dev.rankwire.runtime.collective.neighbour.NeighbourExchange;
import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/** Collectives on an intracommunicator: finds each one's operands, in place or not. */
public final class IntracommPlanner implements CommunicatorPlanner {
  private final Team team;

  public IntracommPlanner(Team team) {
    this.team = team;
  }

  @Override
  public Team peers() {
    return team;
  }

  @Override
  public void plan(Planner planner, CollectiveArguments call) {
    int root = call.root();
    switch (call.kind()) {
      case BARRIER -> planner.barrier(team);
      case BROADCAST -> planner.broadcast(team, RECEIVE, call.receiveBytes(), root);
      case REDUCE -> planner.reduce(team, call.operand(), RECEIVE, call.operandBytes(), root);
      case ALLREDUCE -> planner.allreduce(team, call.operand(), RECEIVE, call.operandBytes());
      case SCAN -> planner.scan(team, call.operand(), RECEIVE, call.operandBytes());
      case EXSCAN -> planner.exscan(team, call.operand(), RECEIVE, call.operandBytes());
      case REDUCE_SCATTER -> reduceScatter(planner, call);
      case GATHER -> {
        long block = blockBytes(call);
        long in = source(planner, call, RECEIVE + root * block, block);
        planner.gather(team, in, RECEIVE, block, root);
      }
      case SCATTER -> {
        long block = blockBytes(call);
        long out = destination(planner, call, SEND + root * block, block);
        planner.scatter(team, SEND, out, block, root);
      }
      case GATHERV -> {
        Blocks out = call.receiveBlocks();
        long bytes = team.me() == root ? out.bytes(root) : call.sendBytes();
        long in = team.me() == root ? source(planner, call, out.place(root), bytes) : SEND;
        planner.gatherv(team, in, bytes, out, root);
      }
      case SCATTERV -> {
        Blocks in = call.sendBlocks();
        long bytes = team.me() == root ? in.bytes(root) : call.receiveBytes();
        long out = team.me() == root ? destination(planner, call, in.place(root), bytes) : RECEIVE;
        planner.scatterv(team, in, out, bytes, root);
      }
      case ALLGATHER -> {
        long block = blockBytes(call);
        long in = source(planner, call, RECEIVE + team.me() * block, block);
        planner.allgather(team, in, RECEIVE, block);
      }
      case ALLGATHERV -> allgather(planner, call, call.receiveBlocks());
      case ALLTOALL -> {
        boolean fits = checkOwnBlock(planner, call.operandBytes() / team.size(), blockBytes(call));
        planner.alltoall(team, fits ? call.operand() : RECEIVE, RECEIVE, blockBytes(call));
      }
      case ALLTOALLV -> {
        Blocks out = call.receiveBlocks();
        Blocks in = call.sendBlocks().count() == 0 ? out : call.sendBlocks();
        checkOwnBlock(planner, in.bytes(team.me()), out.bytes(team.me()));
        planner.alltoallv(team, in, out);
      }
      case NEIGHBOUR_EXCHANGE ->
          NeighbourExchange.plan(
              planner.plan(), team, call.neighbourhood(), call.sendBlocks(), call.receiveBlocks());
    }
  }

  @Override
  public int digest(CollectiveArguments call) {
    int digest = ArgumentDigest.of(call.reduction(), call.root());
    return switch (call.kind()) {
      case BROADCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN ->
          ArgumentDigest.with(digest, call.operandBytes());
      case GATHER, SCATTER, ALLGATHER, ALLTOALL -> ArgumentDigest.with(digest, blockBytes(call));
      case REDUCE_SCATTER -> ArgumentDigest.with(digest, call.sendBlocks());
      case ALLGATHERV -> ArgumentDigest.with(digest, call.receiveBlocks());
      case BARRIER, GATHERV, SCATTERV, ALLTOALLV, NEIGHBOUR_EXCHANGE -> digest;
    };
  }

  @Override
  public String describe(CollectiveArguments call) {
    String sizes =
        switch (call.kind()) {
          case BROADCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN ->
              " of " + call.operandBytes() + " bytes";
          case GATHER, SCATTER, ALLGATHER, ALLTOALL -> " of " + blockBytes(call) + " bytes a rank";
          case REDUCE_SCATTER -> describe(call.sendBlocks());
          case ALLGATHERV -> describe(call.receiveBlocks());
          case BARRIER, GATHERV, SCATTERV, ALLTOALLV, NEIGHBOUR_EXCHANGE -> "";
        };
    return call.kind().label() + sizes + (call.kind().hasRoot() ? " at root " + call.root() : "");
  }

  /** The first few sizes, and a digest that stands for the rest. */
  private static String describe(Blocks blocks) {
    int listed = 8;
    StringBuilder text = new StringBuilder(" of ");
    long digest = 0;
    for (int i = 0; i < blocks.count(); i++) {
      if (i < listed) {
        text.append(i == 0 ? "" : "+").append(blocks.bytes(i));
      }
      digest = digest * 0x9e3779b97f4a7c15L + blocks.bytes(i);
    }
    String rest = blocks.count() > listed ? "+... (digest " + Long.toHexString(digest) + ")" : "";
    return text + rest + " bytes";
  }

  /** One rank's share of a gather, scatter, allgather or alltoall. */
  private long blockBytes(CollectiveArguments call) {
    boolean holdsAll = !call.kind().hasRoot() || team.me() == call.root();
    if (call.kind() == CollectiveKind.SCATTER) {
      return holdsAll ? call.sendBytes() / team.size() : call.receiveBytes();
    }
    return holdsAll ? call.receiveBytes() / team.size() : call.sendBytes();
  }

  private void reduceScatter(Planner planner, CollectiveArguments call) {
    Plan plan = planner.plan();
    Blocks in = call.sendBlocks();
    long bytes = in.bytes(team.me());
    // In place, the result replaces the start of the vector, which others may still be reading.
    long out = call.hasSend() ? RECEIVE : plan.scratch(bytes);
    planner.reduceScatter(team, in, out);
    plan.copy(out, RECEIVE, bytes);
  }

  private void allgather(Planner planner, CollectiveArguments call, Blocks out) {
    planner.allgather(team, source(planner, call, out.place(team.me()), out.bytes(team.me())), out);
  }

  /** Where this rank's own block comes from. */
  private long source(Planner planner, CollectiveArguments call, long inPlace, long bytes) {
    return call.hasSend() && checkOwnBlock(planner, call.sendBytes(), bytes) ? SEND : inPlace;
  }

  /** Where this rank's own block goes. */
  private long destination(Planner planner, CollectiveArguments call, long inPlace, long bytes) {
    return call.hasReceive() && checkOwnBlock(planner, bytes, call.receiveBytes())
        ? RECEIVE
        : inPlace;
  }

  /**
   * Whether this rank sends itself as much as it expects. If not, the collective fails at once, but
   * still runs, so that the other ranks do not hang.
   */
  private boolean checkOwnBlock(Planner planner, long sent, long expected) {
    if (sent != expected) {
      planner
          .plan()
          .run(
              () -> {
                throw new MpiFailure(
                    sent > expected ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
                    "rank "
                        + team.me()
                        + " sends itself "
                        + sent
                        + " bytes in a collective, but expects "
                        + expected
                        + "; give matching counts and datatypes");
              });
    }
    return sent == expected;
  }
}
