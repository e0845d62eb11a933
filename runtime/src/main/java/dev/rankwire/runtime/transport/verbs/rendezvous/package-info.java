/** Moves long messages by RDMA read and write. */
package dev.rankwire.runtime.transport.verbs.rendezvous;
