/** Small MPI programs to start from. Each has a manifest in the folder examples. */
package dev.rankwire.examples;
