/**
 * The algorithms of {@code MPI_Reduce_scatter}, one in each file. The table in {@code
 * selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.reducescatter;
