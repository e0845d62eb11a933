/**
 * Moves the data of long messages and of one-sided accesses by RDMA read and write, striped over
 * the lanes. Memory that cannot be registered goes through staging buffers. The protocol that
 * decides when the data moves is {@code messaging.Rendezvous}.
 */
package dev.rankwire.runtime.transport.verbs.rendezvous;
