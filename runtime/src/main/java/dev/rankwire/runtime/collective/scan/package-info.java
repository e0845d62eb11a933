/**
 * The algorithms of {@code MPI_Scan}, one in each file. The table in {@code
 * selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.scan;
