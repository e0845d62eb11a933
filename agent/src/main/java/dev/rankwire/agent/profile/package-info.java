/**
 * Gathers the ranks' profiles, and draws them as one HTML page that has no script and loads
 * nothing. It is here so that {@code mpiexec} needs none of the command's libraries.
 */
package dev.rankwire.agent.profile;
