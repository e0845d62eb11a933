/** The algorithms of {@code MPI_Gather}, one in each file. */
package dev.rankwire.runtime.collective.gather;
