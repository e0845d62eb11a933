/**
 * A strict model of RDMA cards and their network, behind the real binding. It takes every liberty
 * that the specification allows, and records every breach of it. Start with {@code ModelFabric}.
 */
package dev.rankwire.runtime.transport.verbs.model;
