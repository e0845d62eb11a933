/**
 * What every command for clusters shares: kubectl's options and output, the connection, and a view
 * of a job and its pods. Nothing here needs more rights than the role {@code edit} has.
 */
package dev.rankwire.cli.cluster;
