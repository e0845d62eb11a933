/**
 * Collectives. {@link dev.rankwire.runtime.collective.Collectives} turns each call into a {@link
 * dev.rankwire.runtime.collective.Schedule}, and this package runs it. Each package below uses only
 * those that follow it in this list:
 *
 * <ul>
 *   <li>{@code planner} turns a call's arguments into a plan.
 *   <li>{@code selection} has the table that chooses each collective's algorithm.
 *   <li>{@code shared} runs a pod's collectives in memory that its ranks share.
 *   <li>{@code allreduce}, {@code broadcast} and the other collectives' packages have a file for
 *       each algorithm.
 *   <li>{@code plan} has the steps that algorithms write.
 * </ul>
 *
 * <p>In an algorithm's cost, p is the number of ranks, n the bytes, α the time per message, β the
 * time per byte sent and γ the time per byte combined.
 */
package dev.rankwire.runtime.collective;
