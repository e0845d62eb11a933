/** A port and its queues: what posts work requests and takes their completions. */
package dev.rankwire.runtime.transport.verbs.rail;
