package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.util.List;

/** A link's lanes, and the long messages under way on them. The link's channel drives these. */
public record RendezvousQueues(List<Lane> lanes, TransferQueue transfers, StagedTransfers staged) {}
