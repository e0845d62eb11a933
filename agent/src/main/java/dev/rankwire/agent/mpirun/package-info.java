/**
 * A pod of a job with {@code launch: Mpirun}: the command that runs once, and the host names, files
 * and variables through which an mpirun inside it reaches the other pods.
 */
package dev.rankwire.agent.mpirun;
