/**
 * Carries frames, and so eager messages: over a reliable connection by send or by the RDMA-write
 * fast path, or over unreliable datagrams.
 */
package dev.rankwire.runtime.transport.verbs.eager;
