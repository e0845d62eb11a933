/**
 * Sockets between ranks, which open on first use and authenticate both ends as members of the job.
 * The TCP transport carries frames on them, and the verbs transport its connection set-up.
 */
package dev.rankwire.runtime.transport.socket;
