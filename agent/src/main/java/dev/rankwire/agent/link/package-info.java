/**
 * An agent's connections to the PMI server and to pod 0: dialling, proving the credential,
 * encrypting, noticing silence, and resuming after a reset.
 */
package dev.rankwire.agent.link;
