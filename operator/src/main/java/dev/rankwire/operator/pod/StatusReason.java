package dev.rankwire.operator.pod;

import dev.rankwire.crds.Reason;

/** A reason in one word and a message for the user, as a status or an Event has them. */
public record StatusReason(Reason reason, String message) {}
