/** Carries frames, over reliable connections or datagrams. */
package dev.rankwire.runtime.transport.verbs.eager;
