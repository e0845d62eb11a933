/**
 * One-sided communication: windows, their epochs, and the three paths that an access can take. All
 * of it needs the progress lock.
 */
package dev.rankwire.runtime.window;
