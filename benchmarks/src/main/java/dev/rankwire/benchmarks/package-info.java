/**
 * Programs that measure the runtime. They may reach below the package {@code mpi} for its counters.
 */
package dev.rankwire.benchmarks;
