/**
 * Completion in shells and under kubectl. The scripts only ask the command itself, so they never
 * fall behind its options.
 */
package dev.rankwire.cli.completion;
