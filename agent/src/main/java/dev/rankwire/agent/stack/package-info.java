/**
 * Looks at ranks of other MPI libraries from outside. The agent copies a thread's stack, since Yama
 * lets only an ancestor do that. Another process walks the copy, since a crash of elfutils on a
 * damaged file must not end the job.
 */
@NullMarked
package dev.rankwire.agent.stack;

import org.jspecify.annotations.NullMarked;
