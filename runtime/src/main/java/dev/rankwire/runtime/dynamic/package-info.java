/** Dynamic processes: spawning, ports and service names, and parting from other process groups. */
package dev.rankwire.runtime.dynamic;
