package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_RTS;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_LOC_PROT_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_LOC_QP_OP_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_RETRY_EXC_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_RNR_RETRY_EXC_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_SUCCESS;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_WR_FLUSH_ERR;

import java.util.ArrayDeque;
import java.util.SplittableRandom;

/**
 * The sending half of a queue pair. Requests reach the responder in order, and complete in order,
 * each some time later. A read takes its data only as it completes, so it may see a later write
 * that has no fence.
 */
final class Requester {
  private static final int RETRY_FOR_EVER = 7;

  /** A request that nothing can answer times out this soon, so that tests need not wait. */
  private static final long HOPELESS_NANOS = 30_000_000;

  private final ModelQueuePair pair;
  private final ArrayDeque<WorkRequest> unsent = new ArrayDeque<>();
  private final ArrayDeque<WorkRequest> sent = new ArrayDeque<>();
  private int fetching;

  Requester(ModelQueuePair pair) {
    this.pair = pair;
  }

  void add(WorkRequest request) {
    unsent.add(request);
  }

  boolean isIdle() {
    return unsent.isEmpty() && sent.isEmpty();
  }

  /** Sends some requests, and completes some. */
  void advance(SplittableRandom random) {
    while (pair.state == IBV_QPS_RTS && !unsent.isEmpty() && random.nextInt(4) > 0 && sendNext()) {
      WorkRequest request = unsent.remove();
      sent.add(request);
      fetching += request.operation.fetches() ? 1 : 0;
    }
    while (pair.state == IBV_QPS_RTS && !sent.isEmpty() && random.nextInt(3) > 0) {
      completeNext();
    }
    while (pair.state == IBV_QPS_ERR && !isIdle()) {
      WorkRequest request = (sent.isEmpty() ? unsent : sent).remove();
      request.status = IBV_WC_WR_FLUSH_ERR;
      report(request);
    }
  }

  /** Returns whether the request has been dealt with, for better or worse. */
  private boolean sendNext() {
    WorkRequest request = unsent.element();
    boolean fetches = request.operation.fetches();
    if ((!sent.isEmpty() && sent.getLast().status != IBV_WC_SUCCESS)
        || (fetching > 0 && (request.fenced || (fetches && fetching >= pair.readsIssued)))) {
      return false;
    }
    try {
      if (pair.card.failing.contains(request.operation)) {
        request.status = IBV_WC_LOC_QP_OP_ERR;
        return true;
      }
      return pair.reliable ? sendReliably(request) : sendDatagram(request);
    } catch (Breach breach) {
      failWith(breach, request);
      return true;
    }
  }

  private boolean sendReliably(WorkRequest request) {
    ModelQueuePair peer = peer();
    boolean hopeless =
        peer == null
            || peer.state == IBV_QPS_ERR
            || !pair.sharesPartitionWith(peer)
            || !pair.route.carries(Math.min(request.bytes, pair.mtu))
            || (peer.canReceive() && !peer.route.carries(0));
    if (hopeless || !peer.canReceive() || pair.card.isStalled()) {
      return timesOut(request, hopeless ? HOPELESS_NANOS : pair.retryNanos);
    }
    request.unansweredSince = 0;
    Breach.unless(
        peer.peerNumber == pair.number && peer.receivePsn == pair.sendPsn && peer.mtu == pair.mtu,
        "the ends of a connection disagree on their numbers, first PSN or MTU");
    Breach.unless(
        !request.operation.fetches()
            || (pair.readsIssued > 0 && pair.readsIssued <= peer.readsServed),
        "the responder has no room for as many reads as the requester may issue");
    if (peer.responder.accept(request)) {
      return true;
    }
    pair.process.add(ModelCounter.RECEIVER_NOT_READY, request.timesNotReady++ == 0 ? 1 : 0);
    if (pair.rnrRetries != RETRY_FOR_EVER && request.timesNotReady > pair.rnrRetries) {
      request.status = IBV_WC_RNR_RETRY_EXC_ERR;
    }
    return request.status != IBV_WC_SUCCESS;
  }

  private boolean timesOut(WorkRequest request, long nanos) {
    long now = System.nanoTime();
    if (request.unansweredSince == 0) {
      request.unansweredSince = now;
    }
    if (now - request.unansweredSince < nanos) {
      return false;
    }
    pair.process.add(ModelCounter.TIME_OUTS, 1);
    request.status = IBV_WC_RETRY_EXC_ERR;
    return true;
  }

  /** A datagram that cannot be delivered is dropped, and its send succeeds. */
  private boolean sendDatagram(WorkRequest request) {
    Breach.unless(!request.destination.destroyed, "an address handle is destroyed before its send");
    Route route = request.destination.route;
    byte[] payload = request.payload();
    if (route.carries(request.bytes) && !pair.card.losesDatagram()) {
      ModelQueuePair peer = route.to().queuePairs.get(request.destinationQueuePair);
      if (peer != null
          && !peer.reliable
          && peer.canReceive()
          && peer.queueKey == request.queueKey
          && pair.sharesPartitionWith(peer)) {
        peer.responder.acceptDatagram(payload);
      }
    }
    return true;
  }

  private void completeNext() {
    WorkRequest request = sent.remove();
    if (request.operation.fetches()) {
      fetching--;
      if (request.status == IBV_WC_SUCCESS) {
        takeResponse(request);
      }
    }
    report(request);
    if (request.status != IBV_WC_SUCCESS) {
      pair.fail();
    }
  }

  private void takeResponse(WorkRequest request) {
    ModelQueuePair peer = peer();
    if (peer == null || !peer.canReceive()) {
      request.status = IBV_WC_RETRY_EXC_ERR;
      return;
    }
    try {
      request.local.scatter(peer.responder.respond(request));
    } catch (Breach breach) {
      failWith(breach, request);
    }
  }

  private void failWith(Breach breach, WorkRequest request) {
    pair.fabric.record(new Breach(request.operation + ": " + breach.getMessage()));
    request.status = IBV_WC_LOC_PROT_ERR;
  }

  /** A request that fails has a completion, signalled or not. */
  private void report(WorkRequest request) {
    if (request.signalled || request.status != IBV_WC_SUCCESS) {
      pair.sendCompletions.add(
          new Completions.Entry(
              pair,
              request.id,
              request.status,
              request.operation.completionOpcode,
              request.bytes,
              request.sequence));
    }
  }

  private ModelQueuePair peer() {
    return pair.route.to() == null ? null : pair.route.to().queuePairs.get(pair.peerNumber);
  }
}
