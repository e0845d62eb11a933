/**
 * {@code rankwire mpiexec}: reads the command line that MPI users know, and runs its ranks under an
 * agent in this same process.
 */
package dev.rankwire.agent.mpiexec;
