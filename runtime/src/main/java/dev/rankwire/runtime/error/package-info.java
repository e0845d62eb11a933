/** The standard's error classes, and the one exception that carries them up to the public API. */
package dev.rankwire.runtime.error;
