package dev.rankwire.operator.pod;

/** A reason in one word and a message for the user, as a status or an Event has them. */
public record StatusReason(String reason, String message) {}
