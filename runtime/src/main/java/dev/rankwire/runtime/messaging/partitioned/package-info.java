/** Partitioned communication: a persistent send or receive whose buffer moves piece by piece. */
package dev.rankwire.runtime.messaging.partitioned;
