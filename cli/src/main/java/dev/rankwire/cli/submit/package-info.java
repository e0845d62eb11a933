/**
 * Runs a program on a cluster with no image to build, once or as a sweep: what is shipped, how it
 * reaches the pods, and the jobs that are written for it.
 */
package dev.rankwire.cli.submit;
