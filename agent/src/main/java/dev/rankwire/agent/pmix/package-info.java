/**
 * The agent's part in PMIx, which Open MPI speaks: it starts the pod's PMIx server when a rank
 * first calls, and carries the server's fences, look-ups and spawns over the key space that PMI
 * uses.
 */
package dev.rankwire.agent.pmix;
