/**
 * What {@code top}, {@code exec}, {@code threads}, {@code record}, {@code profile} and {@code
 * debug} run beside the ranks: in a pod through {@code pods/exec}, or on this machine.
 */
package dev.rankwire.agent.inspect;
