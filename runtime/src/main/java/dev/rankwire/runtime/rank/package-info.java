/** Puts one rank together from its bootstrap and settings, and takes it apart again. */
package dev.rankwire.runtime.rank;
