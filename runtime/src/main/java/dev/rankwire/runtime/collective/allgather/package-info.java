/** The algorithms of {@code MPI_Allgather}, one in each file. */
package dev.rankwire.runtime.collective.allgather;
