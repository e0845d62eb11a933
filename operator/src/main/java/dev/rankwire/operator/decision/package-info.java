/**
 * The pure function from an observation of a job to its next status and the changes to its pods,
 * with one file for each policy. Nothing here reads a clock or talks to the API server.
 */
package dev.rankwire.operator.decision;
