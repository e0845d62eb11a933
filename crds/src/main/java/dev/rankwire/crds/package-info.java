/**
 * The MPIJob resource as the API server stores it: spec, status and their limits. The CRD is
 * generated from these types.
 */
package dev.rankwire.crds;
