/**
 * Fault tolerance as in ULFM: the survivors of a failure revoke a communicator, agree and shrink.
 */
package dev.rankwire.runtime.recovery;
