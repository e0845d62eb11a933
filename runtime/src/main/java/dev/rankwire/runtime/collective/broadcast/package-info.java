/**
 * The algorithms of {@code MPI_Bcast}, one in each file. The table in {@code
 * selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.broadcast;
