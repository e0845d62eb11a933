/** The neighbourhood collectives of process topologies. */
package dev.rankwire.runtime.collective.neighbour;
