/** The algorithms of {@code MPI_Bcast}, one in each file. */
package dev.rankwire.runtime.collective.broadcast;
