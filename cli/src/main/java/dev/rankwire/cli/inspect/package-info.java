/** The commands that look inside a running job, on a cluster or on this machine. */
package dev.rankwire.cli.inspect;
