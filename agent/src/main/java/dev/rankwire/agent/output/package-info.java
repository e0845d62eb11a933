/**
 * Carries many processes' output to one stream, in whole lines, without ever making the agent's
 * decisions wait for a slow reader.
 */
package dev.rankwire.agent.output;
