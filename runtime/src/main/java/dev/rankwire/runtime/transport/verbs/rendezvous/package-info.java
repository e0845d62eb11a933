/**
 * Moves the data of long messages and of one-sided accesses by RDMA read and write, striped over
 * the lanes. Memory that cannot be registered goes through staging buffers.
 */
package dev.rankwire.runtime.transport.verbs.rendezvous;
