/** Collectives on objects, which succeed on every rank or fail on every rank. */
package dev.rankwire.runtime.object;
