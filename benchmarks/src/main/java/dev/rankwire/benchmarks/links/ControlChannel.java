package dev.rankwire.benchmarks.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;

/** Texts to and from one rank over the pod network, which works whatever RDMA does. */
record ControlChannel(Rank job, int peer) {
  private static final int TAG = 0;

  void send(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    for (Object part : new Object[] {new int[] {bytes.length}, bytes}) {
      finish(job.messenger().send(Region.of(part), job.world(), peer, TAG), () -> {});
    }
  }

  String receive() {
    return receive(() -> {});
  }

  /** Runs {@code meanwhile} again and again while it waits. */
  String receive(Runnable meanwhile) {
    int[] length = new int[1];
    finish(job.messenger().receive(Region.of(length), job.world(), peer, TAG), meanwhile);
    byte[] bytes = new byte[length[0]];
    finish(job.messenger().receive(Region.of(bytes), job.world(), peer, TAG), meanwhile);
    return new String(bytes, UTF_8);
  }

  private void finish(Operation operation, Runnable meanwhile) {
    for (int idle = 0; !operation.isDone(); idle = job.progress().step(idle)) {
      meanwhile.run();
    }
    MpiFailure failure = operation.failure();
    if (failure != null) {
      throw new IllegalStateException("lost rank " + peer + " on the pod network", failure);
    }
    operation.release();
  }
}
