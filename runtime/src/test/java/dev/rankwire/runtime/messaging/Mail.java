package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.rank.Rank;
import java.util.SplittableRandom;

/** Short ways to send and receive in a rank's world. */
record Mail(Rank rank) {
  static byte[] bytes(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  int me() {
    return rank.world().rank();
  }

  Send start(Object buffer, int to, int tag) {
    return rank.messenger().send(Region.of(buffer), rank.world(), to, tag);
  }

  Receive post(Object buffer, int from, int tag) {
    return rank.messenger().receive(Region.of(buffer), rank.world(), from, tag);
  }

  <T extends Operation> T await(T operation) {
    rank.progress().await(operation);
    return operation;
  }

  void finish(Operation operation) {
    if (await(operation).failure() != null) {
      throw operation.failure();
    }
    operation.release();
  }

  void send(Object buffer, int to, int tag) {
    finish(start(buffer, to, tag));
  }

  <T> T receive(T buffer, int from, int tag) {
    finish(post(buffer, from, tag));
    return buffer;
  }

  void signal(int to) {
    send(new byte[0], to, Integer.MAX_VALUE);
  }

  void awaitSignal(int from) {
    receive(new byte[0], from, Integer.MAX_VALUE);
  }
}
