package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static dev.rankwire.runtime.memory.NativeMemory.getInt;
import static dev.rankwire.runtime.memory.NativeMemory.getLong;
import static dev.rankwire.runtime.memory.NativeMemory.putInt;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_INIT;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_RESET;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_RTR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPS_RTS;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPT_RC;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QPT_UD;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_ACCESS_FLAGS;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_AV;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_DEST_QPN;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_MAX_DEST_RD_ATOMIC;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_MAX_QP_RD_ATOMIC;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_MIN_RNR_TIMER;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_PATH_MTU;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_PKEY_INDEX;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_PORT;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_QKEY;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_RETRY_CNT;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_RNR_RETRY;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_RQ_PSN;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_SQ_PSN;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_STATE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_QP_TIMEOUT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Qp;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.QpAttr;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.QpInitAttr;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.SendWr;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Sge;
import java.util.List;

/** A queue pair's attributes and states, as its owner sees them. */
final class ModelQueuePair extends Resource {
  private static final int SEND_HEADER_BYTES = 36;

  final OpenDevice.Domain domain;
  final Card card;
  final int number;
  final boolean reliable;
  final boolean sharesReceives;
  final boolean signalsAll;
  final int gathers;
  final int inlineBytes;
  final Completions sendCompletions;
  final Completions receiveCompletions;
  final Receives receives;
  final Requester requester = new Requester(this);
  final Responder responder = new Responder(this);

  int state = IBV_QPS_RESET;
  int access;
  int partitionKey;
  int queueKey;
  Route route;
  int mtu;
  int peerNumber;
  int sendPsn;
  int receivePsn;
  int readsIssued;
  int readsServed;
  int rnrRetries;

  /** How long a request may go unanswered, with all its retries. */
  long retryNanos;

  long sendsRetired;

  private final int sendDepth;
  private long sendsPosted;

  ModelQueuePair(OpenDevice.Domain domain, long init) {
    super(domain.process);
    this.domain = domain;
    card = domain.device.card;
    number = fabric.nextNumber();
    int type = getInt(init + QpInitAttr.QP_TYPE);
    reliable = type == IBV_QPT_RC;
    sendDepth = getInt(init + QpInitAttr.MAX_SEND_WR);
    gathers = getInt(init + QpInitAttr.MAX_SEND_SGE);
    inlineBytes = getInt(init + QpInitAttr.MAX_INLINE_DATA);
    signalsAll = getInt(init + QpInitAttr.SQ_SIG_ALL) != 0;
    sendCompletions = live(Completions.class, getLong(init + QpInitAttr.SEND_CQ));
    receiveCompletions = live(Completions.class, getLong(init + QpInitAttr.RECV_CQ));
    sharesReceives = getLong(init + QpInitAttr.SRQ) != 0;
    Breach.unless(reliable || type == IBV_QPT_UD, "only RC and UD are modelled");
    Breach.unless(sendDepth <= Profile.QUEUE_DEPTH, "a send queue is deeper than the card allows");
    Breach.unless(gathers <= Profile.SCATTER_ENTRIES, "too many gather entries");
    Breach.unless(
        sendCompletions.device == domain.device && receiveCompletions.device == domain.device,
        "a completion queue belongs to another device");
    Refusal.unless(reliable || fabric.profile.hasDatagrams(), Errno.EOPNOTSUPP);
    Refusal.unless(inlineBytes <= fabric.profile.inlineBytes, Errno.EINVAL);
    Refusal.unless(card.queuePairs.size() < card.maxQueuePairs, card.errnoWhenFull);
    pinQueue(sendDepth, SEND_HEADER_BYTES + Math.max(inlineBytes, gathers * Sge.BYTES));
    receives = receiveQueue(init);
    List.of(domain, sendCompletions, receiveCompletions).forEach(this::use);
    if (sharesReceives) {
      use(receives);
    }
    putInt(handle + Qp.QP_NUM, number);
    card.queuePairs.put(number, this);
    process.add(ModelCounter.QUEUE_PAIRS_MADE, 1);
  }

  /** Takes exactly the attributes that ibv_modify_qp(3) requires. A refusal changes nothing. */
  void modify(long attributes, int mask) {
    int next = getInt(attributes + QpAttr.QP_STATE);
    Breach.unless(mask == (IBV_QP_STATE | required(next)), "wrong attributes for state " + next);
    if (next == IBV_QPS_ERR) {
      fail();
      return;
    }
    Refusal.unless(state != IBV_QPS_ERR, Errno.EINVAL);
    Breach.unless(next == state + 1, "a queue pair goes from state " + state + " to " + next);
    if (next == IBV_QPS_INIT) {
      Breach.unless(Route.unsignedByte(attributes + QpAttr.PORT_NUM) == Card.PORT, "no such port");
      int index = Short.toUnsignedInt(ALL.get(JAVA_SHORT, attributes + QpAttr.PKEY_INDEX));
      Refusal.unless(index < card.partitionKeys.length, Errno.EINVAL);
      partitionKey = card.partitionKeys[index];
      access = getInt(attributes + QpAttr.QP_ACCESS_FLAGS);
      queueKey = getInt(attributes + QpAttr.QKEY);
    } else if (reliable && next == IBV_QPS_RTR) {
      route = Route.resolve(domain.device, attributes + QpAttr.AH_ATTR);
      mtu = 128 << getInt(attributes + QpAttr.PATH_MTU);
      peerNumber = getInt(attributes + QpAttr.DEST_QP_NUM);
      receivePsn = getInt(attributes + QpAttr.RQ_PSN);
      readsServed = Route.unsignedByte(attributes + QpAttr.MAX_DEST_RD_ATOMIC);
      Breach.unless(mtu >= 256 && mtu <= Card.MTU, "the path's MTU is not one of the port's");
    } else if (reliable) {
      sendPsn = getInt(attributes + QpAttr.SQ_PSN);
      readsIssued = Route.unsignedByte(attributes + QpAttr.MAX_RD_ATOMIC);
      rnrRetries = Route.unsignedByte(attributes + QpAttr.RNR_RETRY);
      retryNanos =
          (4096L << Route.unsignedByte(attributes + QpAttr.TIMEOUT))
              * (1 + Route.unsignedByte(attributes + QpAttr.RETRY_CNT));
    }
    Breach.unless(
        Math.max(readsIssued, readsServed) <= fabric.profile.reads,
        "more reads at once than the card allows");
    state = next;
  }

  void postSends(long first) {
    Breach.unless(state >= IBV_QPS_RTS, "a send is posted before the queue pair is ready to send");
    process.add(ModelCounter.DOORBELLS, 1);
    for (long wr = first; wr != 0; wr = getLong(wr + SendWr.NEXT)) {
      Breach.unless(sendsPosted - sendsRetired < sendDepth, "a send queue overflows");
      requester.add(new WorkRequest(this, wr, sendsPosted + 1));
      sendsPosted++;
      process.add(ModelCounter.WORK_REQUESTS, 1);
      process.raise(ModelCounter.PEAK_IN_FLIGHT, sendsPosted - sendsRetired);
    }
    fabric.wire.schedule(this);
  }

  void postReceives(long first) {
    Breach.unless(!sharesReceives, "a receive is posted to a queue pair that has a shared queue");
    Breach.unless(state != IBV_QPS_RESET, "a receive is posted to a queue pair in reset");
    receives.post(first);
    if (state == IBV_QPS_ERR) {
      fabric.wire.schedule(this);
    }
  }

  boolean canReceive() {
    return state == IBV_QPS_RTR || state == IBV_QPS_RTS;
  }

  /** Whether their partition keys let the two talk: at least one must be a full member. */
  boolean sharesPartitionWith(ModelQueuePair other) {
    return ((partitionKey ^ other.partitionKey) & ~Card.FULL_MEMBER) == 0
        && ((partitionKey | other.partitionKey) & Card.FULL_MEMBER) != 0;
  }

  /** Enters the error state. The wire then flushes its work, some time later. */
  void fail() {
    state = IBV_QPS_ERR;
    fabric.wire.schedule(this);
  }

  @Override
  void destroy() {
    super.destroy();
    responder.placeAll();
    responder.abandonReceive();
    sendCompletions.dropCompletionsOf(this);
    receiveCompletions.dropCompletionsOf(this);
    if (!sharesReceives) {
      receives.destroy();
    }
    card.queuePairs.remove(number);
    process.add(ModelCounter.QUEUE_PAIRS_DESTROYED, 1);
  }

  private Receives receiveQueue(long init) {
    try {
      return sharesReceives
          ? live(Receives.class, getLong(init + QpInitAttr.SRQ))
          : new Receives(
              domain,
              getInt(init + QpInitAttr.MAX_RECV_WR),
              getInt(init + QpInitAttr.MAX_RECV_SGE));
    } catch (Refusal refusal) {
      super.destroy();
      throw refusal;
    }
  }

  private int required(int next) {
    return switch (next) {
      case IBV_QPS_INIT ->
          IBV_QP_PKEY_INDEX | IBV_QP_PORT | (reliable ? IBV_QP_ACCESS_FLAGS : IBV_QP_QKEY);
      case IBV_QPS_RTR ->
          reliable
              ? IBV_QP_AV
                  | IBV_QP_PATH_MTU
                  | IBV_QP_DEST_QPN
                  | IBV_QP_RQ_PSN
                  | IBV_QP_MAX_DEST_RD_ATOMIC
                  | IBV_QP_MIN_RNR_TIMER
              : 0;
      case IBV_QPS_RTS ->
          reliable
              ? IBV_QP_SQ_PSN
                  | IBV_QP_MAX_QP_RD_ATOMIC
                  | IBV_QP_TIMEOUT
                  | IBV_QP_RETRY_CNT
                  | IBV_QP_RNR_RETRY
              : IBV_QP_SQ_PSN;
      default -> 0;
    };
  }
}
