package dev.rankwire.runtime.collective.neighbour;

/**
 * A rank's neighbours in a topology, in the order of their blocks. A negative rank stands for none.
 * A Cartesian topology lists two for each dimension, the lower first.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read without a copy.
public record Neighbourhood(int[] sources, int[] destinations, boolean cartesian) {}
