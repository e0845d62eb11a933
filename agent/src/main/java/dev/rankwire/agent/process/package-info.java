/**
 * Starting, signalling and reaping Linux processes through the C library, which Java's own process
 * API cannot do: it passes no descriptors and reaps no orphans.
 */
package dev.rankwire.agent.process;
