/**
 * Times a rank's MPI calls and counts its messages for {@code --profile}. It is a Java agent that
 * adds the probes as classes load, so that a job which is not profiled runs none of this. It also
 * answers the commands that look inside a running rank: see {@code Inspector}.
 */
package dev.rankwire.runtime.profile;
