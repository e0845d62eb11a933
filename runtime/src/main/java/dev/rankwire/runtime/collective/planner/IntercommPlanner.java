package dev.rankwire.runtime.collective.planner;

import static dev.rankwire.runtime.collective.plan.PlanBuffers.RECEIVE;
import static dev.rankwire.runtime.collective.plan.PlanBuffers.SEND;

import dev.rankwire.runtime.collective.alltoall.LinearAlltoall;
import dev.rankwire.runtime.collective.barrier.DisseminationBarrier;
import dev.rankwire.runtime.collective.gather.LinearGather;
import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.scatter.LinearScatter;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/**
 * Collectives on an intercommunicator. What a whole group shares crosses once, through its leader,
 * rank 0, with an ordinary collective inside the group before or after. Blocks for single ranks go
 * straight.
 */
public final class IntercommPlanner implements CommunicatorPlanner {
  private final Team local;
  private final Team remote;

  public IntercommPlanner(Team local, Team remote) {
    this.local = local;
    this.remote = remote;
  }

  @Override
  public Team peers() {
    return remote;
  }

  @Override
  public void plan(Planner planner, CollectiveArguments call) {
    if (!call.kind().hasRoot()) {
      planForAll(planner, call);
    } else if (call.root() == CollectiveArguments.ROOT) {
      planAtRoot(planner.plan(), call);
    } else if (call.root() != CollectiveArguments.NO_ROOT) {
      planInGroupWithoutRoot(planner, call);
    }
  }

  @Override
  public int digest(CollectiveArguments call) {
    int digest = ArgumentDigest.of(call.reduction(), call.operandBytes());
    return switch (call.kind()) {
      case REDUCE_SCATTER -> ArgumentDigest.with(digest, call.sendBlocks());
      case ALLGATHER -> ArgumentDigest.with(digest, call.receiveBytes());
      default -> digest;
    };
  }

  /** The groups may differ in their sizes and roots, which show in what each would send. */
  @Override
  public String describe(CollectiveArguments call) {
    return call.kind().label();
  }

  private void planAtRoot(Plan plan, CollectiveArguments call) {
    switch (call.kind()) {
      case BROADCAST -> plan.send(remote, 0, RECEIVE, call.receiveBytes());
      case REDUCE -> plan.receive(remote, 0, RECEIVE, call.receiveBytes());
      case GATHER -> LinearGather.receiveFromOthers(plan, remote, receiveBlocks(plan, call));
      case GATHERV -> LinearGather.receiveFromOthers(plan, remote, call.receiveBlocks());
      case SCATTER -> LinearScatter.sendToOthers(plan, remote, sendBlocks(plan, call));
      default -> LinearScatter.sendToOthers(plan, remote, call.sendBlocks());
    }
  }

  private void planInGroupWithoutRoot(Planner planner, CollectiveArguments call) {
    Plan plan = planner.plan();
    switch (call.kind()) {
      case BROADCAST -> {
        plan.receive(remote, call.root(), RECEIVE, ifLeader(call.receiveBytes()));
        plan.await();
        planner.broadcast(local, RECEIVE, call.receiveBytes(), 0);
      }
      case REDUCE ->
          plan.send(remote, call.root(), reduce(planner, call), ifLeader(call.sendBytes()));
      case GATHER, GATHERV -> plan.send(remote, call.root(), SEND, call.sendBytes());
      default -> plan.receive(remote, call.root(), RECEIVE, call.receiveBytes());
    }
  }

  private void planForAll(Planner planner, CollectiveArguments call) {
    Plan plan = planner.plan();
    long bytes = call.sendBytes();
    switch (call.kind()) {
      case BARRIER -> {
        planner.barrier(local);
        if (local.me() == 0) {
          DisseminationBarrier.exchangeSignals(plan, remote, 0, 0);
        }
        planner.barrier(local);
      }
      case ALLREDUCE -> {
        exchangeBetweenLeaders(plan, reduce(planner, call), bytes, RECEIVE, bytes);
        planner.broadcast(local, RECEIVE, bytes, 0);
      }
      case REDUCE_SCATTER -> {
        long result = scratchIfLeader(plan, bytes);
        exchangeBetweenLeaders(plan, reduce(planner, call), bytes, result, bytes);
        Blocks results = plan.blocks().addPacked(result, call.sendBlocks(), 0, local.size());
        planner.scatterv(local, results, RECEIVE, results.bytes(local.me()), 0);
      }
      case ALLGATHER -> {
        long gathered = scratchIfLeader(plan, local.size() * bytes);
        planner.gather(local, SEND, gathered, bytes, 0);
        exchangeBetweenLeaders(plan, gathered, local.size() * bytes, RECEIVE, call.receiveBytes());
        planner.broadcast(local, RECEIVE, call.receiveBytes(), 0);
      }
      case ALLGATHERV -> {
        Blocks in = plan.blocks().addEvenly(SEND, 0, bytes, remote.size());
        LinearAlltoall.plan(plan, remote, in, call.receiveBlocks());
      }
      case ALLTOALL ->
          LinearAlltoall.plan(plan, remote, sendBlocks(plan, call), receiveBlocks(plan, call));
      case ALLTOALLV -> LinearAlltoall.plan(plan, remote, call.sendBlocks(), call.receiveBlocks());
      default ->
          throw new MpiFailure(
              ErrorClass.COMM, call.kind().label() + " is not defined on an intercommunicator");
    }
  }

  /** Returns the place of the local group's result, at its rank 0. */
  private long reduce(Planner planner, CollectiveArguments call) {
    long result = scratchIfLeader(planner.plan(), call.sendBytes());
    planner.reduce(local, SEND, result, call.sendBytes(), 0);
    return result;
  }

  private void exchangeBetweenLeaders(Plan plan, long in, long inBytes, long out, long outBytes) {
    plan.send(remote, 0, in, ifLeader(inBytes));
    plan.receive(remote, 0, out, ifLeader(outBytes));
    plan.await();
  }

  private long ifLeader(long bytes) {
    return local.me() == 0 ? bytes : Plan.NONE;
  }

  private long scratchIfLeader(Plan plan, long bytes) {
    return plan.scratch(local.me() == 0 ? bytes : 0);
  }

  private Blocks sendBlocks(Plan plan, CollectiveArguments call) {
    return plan.blocks(SEND, call.sendBytes() / remote.size(), remote.size());
  }

  private Blocks receiveBlocks(Plan plan, CollectiveArguments call) {
    return plan.blocks(RECEIVE, call.receiveBytes() / remote.size(), remote.size());
  }
}
