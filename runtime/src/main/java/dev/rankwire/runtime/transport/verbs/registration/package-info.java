/** The registration cache: pins the program's buffers, within the locked-memory limit. */
package dev.rankwire.runtime.transport.verbs.registration;
