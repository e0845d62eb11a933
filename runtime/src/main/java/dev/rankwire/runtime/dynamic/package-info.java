/** Dynamic processes: spawn, ports, service names, and disconnecting from other process groups. */
package dev.rankwire.runtime.dynamic;
