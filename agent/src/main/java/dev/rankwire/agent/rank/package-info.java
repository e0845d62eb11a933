/**
 * One pod's ranks as processes: what each is started with, and what is heard from it until it ends.
 */
package dev.rankwire.agent.rank;
