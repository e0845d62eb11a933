/** Starts the test cluster's nodes. The scripts that run inside them are in bin/lib/node. */
package dev.rankwire.e2e.nodes;
