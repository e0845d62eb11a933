/**
 * The contract that shared memory, TCP and verbs keep: ordered frames, optional bulk transfer, a
 * blocking wait and the failure of one peer.
 */
package dev.rankwire.runtime.transport;
