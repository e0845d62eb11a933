/** The transport inside a pod: one lock-free inbox per rank, in memory that has no file name. */
package dev.rankwire.runtime.transport.shm;
