/**
 * Frames and bulk transfers over RoCE and InfiniBand. docs/internals/rdma.md explains the
 * protocols, and what each assumes of a device.
 */
package dev.rankwire.runtime.transport.verbs;
