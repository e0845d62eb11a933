package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.SharedStep;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.memory.Region;

/** Starts a plan's steps in shared memory, on the buffers that their places stand for. */
final class SharedSteps {
  private final PlanBuffers buffers;
  private final Region in = new Region();
  private final Region out = new Region();

  SharedSteps(PlanBuffers buffers) {
    this.buffers = buffers;
  }

  void start(SharedStep step, SharedCollective shared) {
    switch (step.kind) {
      case BARRIER -> shared.barrier();
      case FAN_IN -> shared.fanIn();
      case BROADCAST -> shared.broadcast(view(out, step.out, step.bytes), step.root);
      case REDUCE -> reduce(step, shared, step.root);
      case ALLREDUCE -> reduce(step, shared, SharedCollective.ALL);
      case ALLGATHER -> {
        boolean inPlace = step.in == step.out + shared.me() * step.bytes;
        Region all = view(out, step.out, shared.members() * step.bytes);
        shared.allgather(inPlace ? null : view(in, step.in, step.bytes), all, step.bytes);
      }
      case ALLGATHERV -> {
        viewReceived(step.received, shared);
        view(shared.sentBlock(shared.me()), step.in, step.received.bytes(shared.me()));
        shared.allgatherv(step.in == step.received.place(shared.me()));
      }
      case ALLTOALL -> {
        viewReceived(step.received, shared);
        for (int member = 0; member < step.sent.count(); member++) {
          view(shared.sentBlock(member), step.sent.place(member), step.sent.bytes(member));
        }
        shared.alltoall(step.sent.place(0) == step.received.place(0));
      }
    }
    in.clear();
    out.clear();
  }

  private void reduce(SharedStep step, SharedCollective shared, int root) {
    boolean getsResult = root == SharedCollective.ALL || root == shared.me();
    Region send = getsResult && step.in == step.out ? null : view(in, step.in, step.bytes);
    Region receive = view(out, step.out, step.bytes);
    if (step.bytes <= shared.maxShortBytes(root)) {
      shared.reduceShort(send, getsResult ? receive : null, step.reduction, root);
    } else {
      shared.reduceLong(send, receive, step.reduction, root, step.ringOrder);
    }
  }

  private void viewReceived(Blocks blocks, SharedCollective shared) {
    for (int member = 0; member < blocks.count(); member++) {
      view(shared.receivedBlock(member), blocks.place(member), blocks.bytes(member));
    }
  }

  private Region view(Region view, long place, long bytes) {
    return view.set(buffers.region(place)).slice(PlanBuffers.offset(place), bytes);
  }
}
