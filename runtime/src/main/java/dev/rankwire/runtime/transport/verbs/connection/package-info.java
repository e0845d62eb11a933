/** Sets up the queue pairs to a peer, over a socket, and probes their paths. */
package dev.rankwire.runtime.transport.verbs.connection;
