/**
 * The entry to the {@code rankwire} command. Each subcommand has a package of its own, and loads
 * only the libraries that it needs.
 */
package dev.rankwire.cli;
