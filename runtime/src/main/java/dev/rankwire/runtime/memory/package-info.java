/**
 * The one place that resolves an array, NIO buffer or memory segment, and that touches native
 * memory by address.
 */
package dev.rankwire.runtime.memory;
