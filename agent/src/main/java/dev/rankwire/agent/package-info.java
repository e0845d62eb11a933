/**
 * The agent: it takes one pod through an attempt, from meeting the other pods to recording the
 * outcome. All its decisions are made on one thread.
 */
package dev.rankwire.agent;
