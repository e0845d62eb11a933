/**
 * Text for a terminal: tables, colour, durations and sets of ranks. It knows nothing of clusters,
 * and no control character in a cluster's or a program's words gets through it.
 */
package dev.rankwire.cli.text;
