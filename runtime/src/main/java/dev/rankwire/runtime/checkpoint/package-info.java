/**
 * Checkpoints: their files, the folder that one attempt at a time owns, and the collective steps.
 */
package dev.rankwire.runtime.checkpoint;
