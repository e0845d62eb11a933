/** The progress engine: its lock, its thread, and how it waits. */
package dev.rankwire.runtime.messaging.progress;
