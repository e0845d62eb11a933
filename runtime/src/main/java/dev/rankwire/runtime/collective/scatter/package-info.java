/**
 * The algorithms of {@code MPI_Scatter} and {@code MPI_Scatterv}, one in each file. The table in
 * {@code selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.scatter;
