/** Process groups that a running job spawns: where they go, and what pod 0 keeps of them. */
package dev.rankwire.agent.spawn;
