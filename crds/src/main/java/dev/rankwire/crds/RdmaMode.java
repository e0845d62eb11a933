package dev.rankwire.crds;

/** Whether a job must, may or must not use RDMA. The constants are spelt as in a manifest. */
public enum RdmaMode {
  Required,
  Preferred,
  Disabled
}
