package dev.rankwire.runtime.window;

/** How an access reaches its target's memory. */
public enum RmaPath {
  /** By the origin's own loads and stores. */
  DIRECT,
  /** By a read, write or atomic of the origin's device. */
  RDMA,
  /** By a message that the target carries out. */
  MESSAGES
}
