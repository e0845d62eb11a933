/**
 * A rail is one open port of a device, with the queues and registered buffers that all peers on it
 * share. A lane is a reliable connection to one peer on one rail.
 */
package dev.rankwire.runtime.transport.verbs.rail;
