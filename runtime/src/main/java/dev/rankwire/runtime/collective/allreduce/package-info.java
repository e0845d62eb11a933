/** The algorithms of {@code MPI_Allreduce}, one in each file. */
package dev.rankwire.runtime.collective.allreduce;
