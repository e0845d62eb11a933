/**
 * The transport over RoCE and InfiniBand. Its packages use each other in one direction only: eager,
 * rendezvous, connection and registration, rail, and at the bottom fabric and ibv.
 * docs/internals/rdma.md explains the protocols, and what each assumes of a device.
 */
package dev.rankwire.runtime.transport.verbs;
