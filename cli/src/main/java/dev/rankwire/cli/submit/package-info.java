/**
 * Runs a source file or a small jar on a cluster with no image to build. The program travels in a
 * ConfigMap that its job owns.
 */
package dev.rankwire.cli.submit;
