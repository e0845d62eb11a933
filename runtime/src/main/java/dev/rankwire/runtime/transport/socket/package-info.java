/**
 * Sockets between ranks that open on first use and prove that both ends belong to the job. TCP
 * carries frames on them, and verbs its set-up.
 */
package dev.rankwire.runtime.transport.socket;
