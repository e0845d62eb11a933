/**
 * A large job's start with no cluster: the real PMI server and the real agent of pod 0, with the
 * other pods simulated. The script {@code benchmarks/scale} runs it.
 */
package dev.rankwire.benchmarks.scale;
