/**
 * Collectives through memory that a pod's ranks share. {@code Series} decides when calls get a
 * {@code Segment}, and {@code SegmentSetup} makes it. {@code SharedCollective} has the algorithms,
 * each of which is one or two runs of {@code Exchange}.
 *
 * <p>A <em>member</em> is a rank's number among the communicator's ranks in its pod.
 */
package dev.rankwire.runtime.collective.shared;
