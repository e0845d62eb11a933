/**
 * Point-to-point messages over any transport: matching, the eager and rendezvous protocols, flow
 * control and progress.
 */
package dev.rankwire.runtime.messaging;
