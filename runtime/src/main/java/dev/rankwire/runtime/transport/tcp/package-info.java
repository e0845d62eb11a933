/** The transport that works everywhere: frames on one non-blocking socket per peer. */
package dev.rankwire.runtime.transport.tcp;
