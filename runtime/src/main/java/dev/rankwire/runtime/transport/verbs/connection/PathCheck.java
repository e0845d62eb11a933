package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.connection.PathVerdicts.Verdict;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Finds which paths to a peer work in both directions. Addresses alone cannot tell: a route may be
 * missing, a switch may drop jumbo frames, or a device may lack an operation. Both ends run it, and
 * agree.
 */
public final class PathCheck {
  public static final String REMEDY =
      "Check the ports, the routes and the MTU of the RDMA network between the two nodes"
          + " (`rankwire doctor` shows each end), or choose ports with RANKWIRE_VERBS_DEVICES.";

  /** {@code failures} has a line for each path that this check has found dead. */
  record Outcome(List<RailPath> working, List<String> failures) {}

  private static final List<Verdict> VERDICTS = List.of(Verdict.values());
  private static final Duration WHILE_ANOTHER_LINK_PROBES = Duration.ofMillis(5);

  private final ConnectionSetups setups;
  private final OutOfBandChannel outOfBand;
  private final boolean leads;
  private final boolean datagrams;
  private final List<RailPath> paths;
  private final Map<RailPath, Verdict> verdicts = new HashMap<>();
  private final Map<RailPath, PathProbe> probes = new LinkedHashMap<>();
  private final List<PathProbe.Address> peers = new ArrayList<>();
  private List<RailPath> unknown = List.of();
  private boolean hasPermit;

  /** {@code datagrams} says whether they must work too. */
  PathCheck(
      ConnectionSetups setups,
      int peer,
      OutOfBandChannel outOfBand,
      List<RailPath> paths,
      boolean datagrams) {
    this.setups = setups;
    this.outOfBand = outOfBand;
    this.leads = setups.isBefore(peer);
    this.paths = paths;
    this.datagrams = datagrams;
  }

  /**
   * Probes only the paths of which the leading end's pod knows nothing. It fails with a {@link
   * TransportException} if no path works.
   */
  CompletableFuture<Outcome> recall() {
    CompletableFuture<List<Verdict>> known = leads ? claim() : receiveVerdicts();
    return known.thenCompose(this::probeUnknown);
  }

  /** The same, but it probes every path. */
  CompletableFuture<Outcome> probe() {
    return probeUnknown(Collections.nCopies(paths.size(), Verdict.UNKNOWN));
  }

  private CompletableFuture<List<Verdict>> claim() {
    List<Verdict> known = setups.verdicts.claim(paths);
    if (known != null) {
      ByteBuffer out = ByteBuffer.allocate(known.size());
      known.forEach(verdict -> out.put((byte) VERDICTS.indexOf(verdict)));
      outOfBand.send(out);
      return CompletableFuture.completedFuture(known);
    }
    return outOfBand.isOpen()
        ? setups.threads.after(WHILE_ANOTHER_LINK_PROBES).thenCompose(_ -> claim())
        : CompletableFuture.failedFuture(new ClosedChannelException());
  }

  private CompletableFuture<List<Verdict>> receiveVerdicts() {
    return outOfBand
        .receive()
        .thenApply(in -> paths.stream().map(_ -> VERDICTS.get(in.get())).toList());
  }

  private CompletableFuture<Outcome> probeUnknown(List<Verdict> known) {
    for (int i = 0; i < paths.size(); i++) {
      verdicts.put(paths.get(i), known.get(i));
    }
    unknown = paths.stream().filter(path -> verdicts.get(path) == Verdict.UNKNOWN).toList();
    if (unknown.isEmpty()) {
      return CompletableFuture.completedFuture(outcome());
    }
    return acquirePermits()
        .thenCompose(_ -> connectProbes())
        .thenCompose(connected -> connected ? runProbes() : assumeThatAllWork())
        .whenComplete((_, _) -> release());
  }

  /** Permits are taken in the order of the ranks, so links cannot wait for each other in a ring. */
  private CompletableFuture<?> acquirePermits() {
    return leads
        ? acquirePermit().thenCompose(_ -> outOfBand.barrier())
        : outOfBand.barrier().thenCompose(_ -> acquirePermit());
  }

  private CompletableFuture<Void> acquirePermit() {
    return setups.permits.acquire().thenRun(() -> hasPermit = true);
  }

  /** False at both ends if either has no queue pair or locked memory left for probes. */
  private CompletableFuture<Boolean> connectProbes() {
    ByteBuffer out = ByteBuffer.allocate(unknown.size() * PathProbe.Address.BYTES);
    try {
      for (RailPath path : unknown) {
        PathProbe probe = new PathProbe(path, datagrams, outOfBand::isOpen);
        probes.put(path, probe);
        probe.address().encode(out);
      }
    } catch (VerbsException e) {
      if (!e.isOutOfResources()) {
        throw e;
      }
      out.clear();
    }
    return outOfBand
        .exchange(out)
        .thenApply(
            in -> {
              if (probes.size() < unknown.size() || !in.hasRemaining()) {
                return false;
              }
              for (PathProbe probe : probes.values()) {
                peers.add(PathProbe.Address.decode(in));
                probe.connect(peers.getLast());
              }
              return true;
            });
  }

  /** A device that other processes have filled must not end a running job. */
  private CompletableFuture<Outcome> assumeThatAllWork() {
    List<RailPath> open = paths.stream().filter(p -> verdicts.get(p) != Verdict.DEAD).toList();
    return CompletableFuture.completedFuture(new Outcome(open, List.of()));
  }

  private CompletableFuture<Outcome> runProbes() {
    return exchangeFailures()
        .thenCompose(_ -> runRequests())
        .thenCompose(_ -> datagrams ? tryDatagrams() : CompletableFuture.allOf())
        .thenCompose(_ -> checkArrivals())
        .thenApply(_ -> outcome());
  }

  private CompletableFuture<Void> runRequests() {
    Iterator<PathProbe.Address> peer = peers.iterator();
    probes.values().forEach(probe -> probe.start(peer.next()));
    probes.values().forEach(PathProbe::awaitRequests);
    return exchangeFailures();
  }

  private CompletableFuture<Void> tryDatagrams() {
    boolean waits = probes.values().stream().filter(PathProbe::tryDatagram).count() > 0;
    return outOfBand
        .exchange(ByteBuffer.allocate(1).put((byte) (waits ? 1 : 0)))
        .thenComposeAsync(
            in -> waits || in.get() != 0 ? tryDatagrams() : CompletableFuture.allOf(),
            setups.threads.steps);
  }

  private CompletableFuture<Void> checkArrivals() {
    probes.values().forEach(PathProbe::awaitArrivals);
    return exchangeFailures();
  }

  /** Each end tells the other why a probe has failed. */
  private CompletableFuture<Void> exchangeFailures() {
    String own =
        probes.values().stream().map(PathProbe::ownFailure).collect(Collectors.joining("\n"));
    ByteBuffer out = StandardCharsets.UTF_8.encode(own);
    return outOfBand
        .exchange(out.position(out.limit()))
        .thenAccept(
            in -> {
              Iterator<String> theirs =
                  List.of(StandardCharsets.UTF_8.decode(in).toString().split("\n", -1)).iterator();
              for (PathProbe probe : probes.values()) {
                String cause = theirs.next();
                if (!cause.isEmpty()) {
                  probe.failAtPeer(cause);
                }
              }
            });
  }

  private Outcome outcome() {
    List<String> failures = new ArrayList<>();
    probes.forEach(
        (path, probe) -> {
          verdicts.put(path, probe.failure() == null ? Verdict.WORKS : Verdict.DEAD);
          if (probe.failure() != null) {
            failures.add("no route " + path + ": " + probe.failure());
          }
        });
    List<RailPath> working =
        paths.stream().filter(path -> verdicts.get(path) == Verdict.WORKS).toList();
    if (working.isEmpty()) {
      throw new TransportException(String.join("; ", failures) + ". " + REMEDY);
    }
    return new Outcome(working, failures);
  }

  /** A check that was cut short leaves its paths unknown, and so gives up its claim. */
  private void release() {
    probes.values().forEach(PathProbe::close);
    setups.verdicts.record(unknown, path -> verdicts.getOrDefault(path, Verdict.UNKNOWN));
    if (hasPermit) {
      setups.permits.release();
    }
  }
}
