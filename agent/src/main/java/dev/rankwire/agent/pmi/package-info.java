/**
 * Answers a pod's ranks in PMI-1 and PMI-2, from keys and barriers that are held by the server and
 * by pod 0.
 */
package dev.rankwire.agent.pmi;
