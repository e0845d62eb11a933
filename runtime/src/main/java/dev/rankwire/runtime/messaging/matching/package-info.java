/**
 * Tag matching: the queues of posted receives and of unexpected messages. It knows nothing of
 * protocols or transports.
 */
package dev.rankwire.runtime.messaging.matching;
