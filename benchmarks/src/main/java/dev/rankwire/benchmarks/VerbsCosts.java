package dev.rankwire.benchmarks;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.LauncherDetection;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;

/**
 * Ping-pong between two ranks over verbs. For each size and kind of buffer it prints what a message
 * costs in work requests, copies, allocation and time.
 */
public final class VerbsCosts {
  private static final int[] SIZES = {8, 1 << 10, 16 << 10, 32 << 10, 256 << 10, 4 << 20};
  private static final int DEFAULT_ROUND_TRIPS = 100_000;
  private static final int MIN_ROUND_TRIPS = 2;

  /** Longer messages make fewer trips in proportion. */
  private static final int FULL_TRIPS_UP_TO = 16 << 10;

  private static final int TAG = 0;

  private final Rank rank;
  private final int peer;

  private VerbsCosts(Rank rank) {
    this.rank = rank;
    this.peer = 1 - rank.world().rank();
  }

  public static void main(String[] arguments) {
    Bootstrap bootstrap = LauncherDetection.fromEnvironment(System.getenv());
    boolean valid =
        arguments.length == 0 || (arguments.length == 1 && arguments[0].matches("[1-9]\\d{0,8}"));
    if (!valid || bootstrap.size() != 2) {
      bootstrap.abort(
          2, "usage: rankwire mpiexec -n 2 java -jar benchmarks.jar [ROUND_TRIPS | links]");
      return;
    }
    int roundTrips = arguments.length == 0 ? DEFAULT_ROUND_TRIPS : Integer.parseInt(arguments[0]);
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put(Setting.TRANSPORTS.variable(), "verbs");
    Rank rank = new Rank(bootstrap, new Registry(environment), false);
    new VerbsCosts(rank).run(roundTrips);
    rank.finish();
  }

  private void run(int roundTrips) {
    report(Reading.HEADING);
    for (int size : SIZES) {
      try (Arena arena = Arena.ofConfined()) {
        measure("native", arena.allocate(size), arena.allocate(size), roundTrips);
      }
    }
    for (int size : SIZES) {
      measure("array", new byte[size], new byte[size], roundTrips);
    }
  }

  private void measure(String kind, Object outgoing, Object incoming, int mostRoundTrips) {
    Region source = Region.of(outgoing);
    Region target = Region.of(incoming);
    int size = (int) source.size();
    int roundTrips =
        Math.max(MIN_ROUND_TRIPS, mostRoundTrips / Math.ceilDiv(size, FULL_TRIPS_UP_TO));
    // The first pass connects, registers, earns the fast path and warms the compiler.
    pingPong(source, target, roundTrips);
    Reading earlier = Reading.of(rank.registry());
    Reading start = Reading.of(rank.registry());
    pingPong(source, target, roundTrips);
    report(
        Reading.of(rank.registry())
            .rowSince(start.withItsOwnCost(earlier), kind, size, roundTrips));
  }

  /** Rank 0 posts each receive before its send, so that no answer is copied aside. */
  private void pingPong(Region source, Region target, int roundTrips) {
    for (int trip = 0; trip < roundTrips; trip++) {
      Operation receive = rank.messenger().receive(target, rank.world(), peer, TAG);
      if (peer == 0) {
        finish(receive);
      }
      finish(rank.messenger().send(source, rank.world(), peer, TAG));
      if (peer != 0) {
        finish(receive);
      }
    }
  }

  private void finish(Operation operation) {
    rank.progress().await(operation);
    MpiFailure failure = operation.failure();
    if (failure != null) {
      throw failure;
    }
    operation.release();
  }

  private void report(String line) {
    if (peer != 0) {
      System.out.println(line);
    }
  }
}
