/**
 * What the operator tells the outside besides a job's status: Events, metrics and the answers to
 * health probes.
 */
package dev.rankwire.operator.report;
