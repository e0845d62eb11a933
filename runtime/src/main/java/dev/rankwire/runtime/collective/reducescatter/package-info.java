/** The algorithms of {@code MPI_Reduce_scatter}, one in each file. */
package dev.rankwire.runtime.collective.reducescatter;
