/** Matches messages with receives: the posted and the unexpected queue. */
package dev.rankwire.runtime.messaging.matching;
