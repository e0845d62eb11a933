/**
 * The commands that check, show and change MPIJobs: validate, list, status, wait, suspend, resume,
 * rerun and delete. Each is what a few kubectl commands would do.
 */
package dev.rankwire.cli.jobs;
