/**
 * Wire formats, the key space and barriers. Nothing here does I/O, so ranks, agents and the server
 * all share it.
 */
package dev.rankwire.pmi.protocol;
