/** The arithmetic of virtual topologies: grids of ranks, and how to choose their dimensions. */
package dev.rankwire.runtime.topology;
