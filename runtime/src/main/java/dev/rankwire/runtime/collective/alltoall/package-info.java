/**
 * The algorithms of {@code MPI_Alltoall}, {@code MPI_Alltoallv} and {@code MPI_Alltoallw}, one in
 * each file. The table in {@code selection.AlgorithmSelection} chooses among them.
 */
package dev.rankwire.runtime.collective.alltoall;
