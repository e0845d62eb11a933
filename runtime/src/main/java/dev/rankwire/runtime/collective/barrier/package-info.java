/** The algorithms of {@code MPI_Barrier}, one in each file. */
package dev.rankwire.runtime.collective.barrier;
