/**
 * Single operations on two ranks, after a warm-up, for {@code bin/compare}. A case is one line of a
 * group, and has a twin in {@code Operations.c} unless only Rankwire offers it.
 */
package dev.rankwire.benchmarks.operations;
