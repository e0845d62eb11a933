/**
 * How a rank learns who it is and finds the others: PMI under a launcher, or nothing at all in a
 * job of one rank.
 */
package dev.rankwire.runtime.bootstrap;
