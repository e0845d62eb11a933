/**
 * Collectives: each algorithm writes its steps into a plan, and a schedule runs them. In the costs,
 * p is the number of ranks, n the bytes, α the time per message, β per byte sent and γ per byte
 * combined.
 */
package dev.rankwire.runtime.collective;
