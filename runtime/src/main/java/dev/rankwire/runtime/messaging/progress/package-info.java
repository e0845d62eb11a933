/**
 * The progress engine, whose entry point is {@code Progress}: polling, idling while a call waits,
 * the lock that guards a rank, and the thread that polls while the program computes.
 */
package dev.rankwire.runtime.messaging.progress;
