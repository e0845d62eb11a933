/**
 * The agents' half of the stand-in for ssh: a call runs one command in another pod of the attempt,
 * and carries its streams, signals and exit status over the links to pod 0.
 */
package dev.rankwire.agent.ssh;
