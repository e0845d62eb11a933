package dev.rankwire.runtime.memory;

/**
 * A buffer that is a primitive array from one of its elements on, as MPJ Express's calls name one.
 *
 * @param start from 0 to the array's length
 */
public record ArrayTail(Object array, int start) {}
