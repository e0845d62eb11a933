/**
 * One pod's PMIx server, a process that the agent starts. OpenPMIx's library talks to the ranks.
 * This package tells it about the job, and passes on to the agent whatever concerns other pods.
 */
@NullMarked
package dev.rankwire.pmix;

import org.jspecify.annotations.NullMarked;
