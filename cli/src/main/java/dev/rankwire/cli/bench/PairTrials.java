package dev.rankwire.cli.bench;

import static dev.rankwire.cli.bench.Exchange.UNTOUCHED;
import static dev.rankwire.cli.bench.Exchange.sent;
import static mpi.MPI.BYTE;
import static mpi.MPI.PROC_NULL;

import java.nio.ByteBuffer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** Messages between pairs of ranks. A rank that takes no part has {@code PROC_NULL} as its peer. */
final class PairTrials {
  private static final int DATA = 0;
  private static final int REPLY = 1;
  private static final int MAX_BURST = 64;

  /** Each message of a burst has its own place to arrive, so bursts of long ones are shorter. */
  private static final int BURST_BYTES = 64 << 20;

  private PairTrials() {}

  static Trial pingPong(Stage stage) {
    Intracomm world = stage.world();
    int bytes = stage.bytes();
    int peer = otherEnd(stage);
    Payload out = stage.blocks(1);
    Payload in = stage.blocks(1);
    IntConsumer roundTrip =
        _ -> {
          if (stage.rank() == 0) {
            world.send(out.buffer(), bytes, BYTE, peer, DATA);
            world.recv(in.buffer(), bytes, BYTE, peer, DATA);
          } else {
            world.recv(in.buffer(), bytes, BYTE, peer, DATA);
            world.send(out.buffer(), bytes, BYTE, peer, DATA);
          }
        };
    return new Exchange(stage, out, in, 2, roundTrip, copiesFrom(peer, bytes));
  }

  static Trial stream(Stage stage) {
    return oneWay(stage, stage.rank() == 0, otherEnd(stage), 1);
  }

  static Trial twoWayStream(Stage stage) {
    return bursts(stage, otherEnd(stage), otherEnd(stage), 2);
  }

  static Trial manyStreams(Stage stage) {
    int pairs = stage.ranks() / 2;
    int rank = stage.rank();
    int peer = rank < 2 * pairs ? (rank + pairs) % (2 * pairs) : PROC_NULL;
    return oneWay(stage, rank < pairs, peer, pairs);
  }

  private static int otherEnd(Stage stage) {
    return stage.rank() == 0 ? stage.last() : stage.rank() == stage.last() ? 0 : PROC_NULL;
  }

  private static Trial oneWay(Stage stage, boolean sends, int peer, int streams) {
    return bursts(stage, sends ? peer : PROC_NULL, sends ? PROC_NULL : peer, streams);
  }

  /** A round is a burst of nonblocking messages, and an empty reply. */
  private static Trial bursts(Stage stage, int target, int source, int streams) {
    Intracomm world = stage.world();
    int bytes = stage.bytes();
    int burst = Math.clamp(BURST_BYTES / bytes, 2, MAX_BURST);
    int sends = target == PROC_NULL ? 0 : burst;
    int receives = source == PROC_NULL ? 0 : burst;
    Payload out = stage.blocks(1);
    Payload in = stage.blocks(receives);
    Object[] places = new Object[receives];
    for (int i = 0; i < receives; i++) {
      places[i] =
          in.buffer() instanceof byte[] array
              ? MPI.slice(array, i * bytes)
              : MPI.slice((ByteBuffer) in.buffer(), i * bytes);
    }
    Request[] requests = new Request[receives + sends];
    IntConsumer round =
        _ -> {
          for (int i = 0; i < receives; i++) {
            requests[i] = world.iRecv(places[i], bytes, BYTE, source, DATA);
          }
          for (int i = 0; i < sends; i++) {
            requests[receives + i] = world.iSend(out.buffer(), bytes, BYTE, target, DATA);
          }
          Request.waitAll(requests);
          world.sendRecv(out.buffer(), 0, BYTE, source, REPLY, in.buffer(), 0, BYTE, target, REPLY);
        };
    return new Exchange(stage, out, in, burst * streams, round, copiesFrom(source, bytes));
  }

  private static IntBinaryOperator copiesFrom(int source, int bytes) {
    return (round, index) -> source == PROC_NULL ? UNTOUCHED : sent(source, round, index % bytes);
  }
}
