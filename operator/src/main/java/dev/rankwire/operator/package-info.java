/**
 * The operator's process: its settings, leader election, and the reconciler that joins observing,
 * deciding and acting.
 */
package dev.rankwire.operator;
