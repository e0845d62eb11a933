/**
 * One-sided communication: windows, their epochs, and the three routes that an access can take. All
 * of it needs the progress lock.
 */
package dev.rankwire.runtime.window;
