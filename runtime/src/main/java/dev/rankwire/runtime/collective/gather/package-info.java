/**
 * The algorithms of {@code MPI_Gather} and {@code MPI_Gatherv}, one in each file. The table in
 * {@code selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.gather;
