/**
 * Pods in both directions: building an attempt's pods from a job description, and reading what
 * became of them. Nothing here talks to the API server.
 */
package dev.rankwire.operator.pod;
