/**
 * An agent's connections to the PMI server and to pod 0: dialling, proving the credential, and
 * noticing silence.
 */
package dev.rankwire.agent.link;
