/** Runs plans: a schedule is one collective on one rank, from its start to its end. */
package dev.rankwire.runtime.collective.schedule;
