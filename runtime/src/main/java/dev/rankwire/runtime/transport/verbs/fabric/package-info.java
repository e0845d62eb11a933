/**
 * Which ports and GIDs a rank can use, and which of them lead to a peer. It reads sysfs and loads
 * no library, so a machine without RDMA finds that out at the cost of one system call.
 */
package dev.rankwire.runtime.transport.verbs.fabric;
