/** What survivors do about dead ranks: revoke a communicator, agree on a value, and shrink. */
package dev.rankwire.runtime.recovery;
