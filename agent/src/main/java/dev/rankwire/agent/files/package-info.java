/**
 * Moves files between a user's machine and a job's pods: the archive in which they travel, the
 * store that keeps them on the cluster, and the wait in which a pod gives up its results. The
 * command uses the same classes at its end.
 */
@NullMarked
package dev.rankwire.agent.files;

import org.jspecify.annotations.NullMarked;
