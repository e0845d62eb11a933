/** The eager and rendezvous protocols, flow control, and their frames. */
package dev.rankwire.runtime.messaging.protocol;
