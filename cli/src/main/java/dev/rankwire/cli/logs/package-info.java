/**
 * Reads the logs of a job's pods and merges them, once or as they grow. The ranks' bytes pass
 * through unchanged, in whole lines.
 */
package dev.rankwire.cli.logs;
