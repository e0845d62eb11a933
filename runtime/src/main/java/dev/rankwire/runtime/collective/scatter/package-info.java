/** The algorithms of {@code MPI_Scatter}, one in each file. */
package dev.rankwire.runtime.collective.scatter;
