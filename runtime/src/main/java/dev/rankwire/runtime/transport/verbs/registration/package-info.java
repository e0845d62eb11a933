/** Registers memory within the locked-memory limit. */
package dev.rankwire.runtime.transport.verbs.registration;
