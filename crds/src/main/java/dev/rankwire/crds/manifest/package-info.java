/**
 * Reads MPIJobs from a file as kubectl would, and checks them against the CRD's schema, so that a
 * manifest is accepted or refused alike with and without a cluster.
 */
package dev.rankwire.crds.manifest;
