/** The algorithms of {@code MPI_Scan}, one in each file. */
package dev.rankwire.runtime.collective.scan;
