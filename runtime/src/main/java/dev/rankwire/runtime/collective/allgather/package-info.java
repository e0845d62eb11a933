/**
 * The algorithms of {@code MPI_Allgather} and {@code MPI_Allgatherv}, one in each file. The table
 * in {@code selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.allgather;
