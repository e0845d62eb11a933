/** The algorithms of {@code MPI_Reduce}, one in each file. */
package dev.rankwire.runtime.collective.reduce;
