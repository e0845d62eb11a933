/**
 * Turns objects into bytes and back, with the JDK's serialization. Primitive arrays travel beside
 * its stream, as they lie in memory. Nothing here communicates, or needs the progress lock.
 */
package dev.rankwire.runtime.serialization;
