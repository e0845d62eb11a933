/**
 * Point-to-point messages over any transport. {@code Messenger} is the entry point. {@code
 * SendProtocol} and {@code ReceiveProtocol} hold the eager protocol and its flow control, {@code
 * Rendezvous} holds the protocol for long messages, and {@code Frames} is their wire format. This
 * package uses {@code matching}, and {@code progress} drives it.
 */
package dev.rankwire.runtime.messaging;
