package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_REMOTE_ATOMIC;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_REMOTE_READ;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_ACCESS_REMOTE_WRITE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_COMP_SWAP;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_FETCH_ADD;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_RDMA_READ;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_RDMA_WRITE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_SEND;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WR_ATOMIC_CMP_AND_SWP;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WR_ATOMIC_FETCH_AND_ADD;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WR_RDMA_READ;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WR_RDMA_WRITE;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WR_SEND;

import java.util.List;

/** What a work request asks for, and the access that the responder must have granted. */
public enum Opcode {
  SEND(IBV_WR_SEND, IBV_WC_SEND, 0),
  WRITE(IBV_WR_RDMA_WRITE, IBV_WC_RDMA_WRITE, IBV_ACCESS_REMOTE_WRITE),
  READ(IBV_WR_RDMA_READ, IBV_WC_RDMA_READ, IBV_ACCESS_REMOTE_READ),
  COMPARE_AND_SWAP(IBV_WR_ATOMIC_CMP_AND_SWP, IBV_WC_COMP_SWAP, IBV_ACCESS_REMOTE_ATOMIC),
  FETCH_AND_ADD(IBV_WR_ATOMIC_FETCH_AND_ADD, IBV_WC_FETCH_ADD, IBV_ACCESS_REMOTE_ATOMIC);

  private static final List<Opcode> ALL = List.of(values());

  final int completionOpcode;
  final int access;

  private final int opcode;

  Opcode(int opcode, int completionOpcode, int access) {
    this.opcode = opcode;
    this.completionOpcode = completionOpcode;
    this.access = access;
  }

  static Opcode of(int opcode) {
    for (Opcode operation : ALL) {
      if (operation.opcode == opcode) {
        return operation;
      }
    }
    throw new Breach("opcode " + opcode + " is not modelled");
  }

  boolean isAtomic() {
    return access == IBV_ACCESS_REMOTE_ATOMIC;
  }

  /** Whether the responder sends data back. */
  boolean fetches() {
    return this == READ || isAtomic();
  }
}
