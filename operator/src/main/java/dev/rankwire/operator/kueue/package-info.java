/**
 * Kueue's objects in both directions: building a run's Workload, reading what Kueue has decided,
 * and giving that to the pods. Nothing here talks to the API server.
 */
package dev.rankwire.operator.kueue;
