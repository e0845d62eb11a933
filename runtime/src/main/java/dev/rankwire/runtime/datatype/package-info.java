/**
 * Type maps: their bounds, their signatures, and the copy plans that turn a buffer into a stream of
 * packed bytes and back.
 */
package dev.rankwire.runtime.datatype;
