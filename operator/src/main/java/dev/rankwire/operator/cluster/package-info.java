/**
 * The two ends of a reconciliation that touch the API server: observing a job, and carrying out a
 * decision.
 */
package dev.rankwire.operator.cluster;
