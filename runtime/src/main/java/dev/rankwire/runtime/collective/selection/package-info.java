/** Which algorithm serves a collective, by its size and its ranks. */
package dev.rankwire.runtime.collective.selection;
