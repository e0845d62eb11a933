/** Checks every RDMA link between the nodes of a job. */
package dev.rankwire.benchmarks.links;
