/**
 * {@code rankwire run}: takes an MPIJob's manifest through its attempts on this machine, with a PMI
 * server here and one agent process for each pod.
 */
package dev.rankwire.cli.run;
