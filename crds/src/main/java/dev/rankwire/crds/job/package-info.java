/**
 * The internal job description: what to run, with every default applied. The operator and the local
 * runner read only this, whichever resource it came from.
 */
package dev.rankwire.crds.job;
