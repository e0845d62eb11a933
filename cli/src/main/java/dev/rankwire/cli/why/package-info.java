/**
 * Explains a job that does not get on: from its status and events if it is pending or has failed,
 * and by asking every rank what it waits for if it runs.
 */
package dev.rankwire.cli.why;
