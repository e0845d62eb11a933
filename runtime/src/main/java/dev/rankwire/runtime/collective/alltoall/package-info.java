/** The algorithms of {@code MPI_Alltoall}, one in each file. */
package dev.rankwire.runtime.collective.alltoall;
