package dev.rankwire.cli.bench;

import static dev.rankwire.cli.bench.Exchange.UNTOUCHED;
import static dev.rankwire.cli.bench.Exchange.sent;
import static dev.rankwire.cli.bench.Exchange.sum;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.SUM;

import java.util.function.IntBinaryOperator;

/** One collective call a round. The root rotates, so that a root cannot run ahead of the rest. */
final class CollectiveTrials {
  private interface Call {
    void run(Object out, Object in, int root);
  }

  private CollectiveTrials() {}

  static Trial barrier(Stage stage) {
    Call call = (_, _, _) -> stage.world().barrier();
    return trial(stage, stage.blocks(0), stage.blocks(0), call, (_, _) -> UNTOUCHED);
  }

  static Trial broadcast(Stage stage) {
    Call call =
        (out, in, root) ->
            stage.world().bcast(root == stage.rank() ? out : in, stage.bytes(), BYTE, root);
    IntBinaryOperator expected =
        (round, index) ->
            stage.rootIn(round) == stage.rank()
                ? UNTOUCHED
                : sent(stage.rootIn(round), round, index);
    return trial(stage, stage.blocks(1), stage.blocks(1), call, expected);
  }

  static Trial reduce(Stage stage) {
    int count = stage.bytes() / Double.BYTES;
    Call call = (out, in, root) -> stage.world().reduce(out, in, count, DOUBLE, SUM, root);
    return trial(stage, stage.doubles(), stage.doubles(), call, atRoot(stage, sums(stage)));
  }

  static Trial allReduce(Stage stage) {
    int count = stage.bytes() / Double.BYTES;
    Call call = (out, in, _) -> stage.world().allReduce(out, in, count, DOUBLE, SUM);
    return trial(stage, stage.doubles(), stage.doubles(), call, sums(stage));
  }

  static Trial gather(Stage stage) {
    int bytes = stage.bytes();
    Call call = (out, in, root) -> stage.world().gather(out, bytes, BYTE, in, bytes, BYTE, root);
    IntBinaryOperator expected = atRoot(stage, blockOfEach(stage, 0));
    return trial(stage, stage.blocks(1), stage.blocks(stage.ranks()), call, expected);
  }

  static Trial scatter(Stage stage) {
    int bytes = stage.bytes();
    Call call = (out, in, root) -> stage.world().scatter(out, bytes, BYTE, in, bytes, BYTE, root);
    IntBinaryOperator expected =
        (round, index) -> sent(stage.rootIn(round), round, stage.rank() * bytes + index);
    return trial(stage, stage.blocks(stage.ranks()), stage.blocks(1), call, expected);
  }

  static Trial allGather(Stage stage) {
    int bytes = stage.bytes();
    Call call = (out, in, _) -> stage.world().allGather(out, bytes, BYTE, in, bytes, BYTE);
    return trial(stage, stage.blocks(1), stage.blocks(stage.ranks()), call, blockOfEach(stage, 0));
  }

  static Trial allToAll(Stage stage) {
    int bytes = stage.bytes();
    Call call = (out, in, _) -> stage.world().allToAll(out, bytes, BYTE, in, bytes, BYTE);
    IntBinaryOperator expected = blockOfEach(stage, stage.rank());
    return trial(stage, stage.blocks(stage.ranks()), stage.blocks(stage.ranks()), call, expected);
  }

  static IntBinaryOperator sums(Stage stage) {
    return (round, index) -> sum(stage.ranks(), round, index);
  }

  private static IntBinaryOperator blockOfEach(Stage stage, int block) {
    int bytes = stage.bytes();
    return (round, index) -> sent(index / bytes, round, block * bytes + index % bytes);
  }

  private static IntBinaryOperator atRoot(Stage stage, IntBinaryOperator expected) {
    return (round, index) ->
        stage.rootIn(round) == stage.rank() ? expected.applyAsInt(round, index) : UNTOUCHED;
  }

  private static Trial trial(
      Stage stage, Payload out, Payload in, Call call, IntBinaryOperator expected) {
    return new Exchange(
        stage,
        out,
        in,
        1,
        round -> call.run(out.buffer(), in.buffer(), stage.rootIn(round)),
        expected);
  }
}
