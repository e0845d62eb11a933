/** The buffered mode of sending, as in MPI_Bsend, on top of standard sends and progress. */
package dev.rankwire.runtime.messaging.buffered;
