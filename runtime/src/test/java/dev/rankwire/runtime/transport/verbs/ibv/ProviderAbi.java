package dev.rankwire.runtime.transport.verbs.ibv;

/**
 * {@code infiniband/verbs.h} as the model of a device needs it: the binding's {@link Structs}, and
 * the members and constants that a provider looks at. {@link HeaderTest} checks them all.
 */
public interface ProviderAbi {
  int IBV_ACCESS_LOCAL_WRITE = 1;
  int IBV_ACCESS_REMOTE_WRITE = 2;
  int IBV_ACCESS_REMOTE_READ = 4;
  int IBV_ACCESS_REMOTE_ATOMIC = 8;
  int IBV_ACCESS_RELAXED_ORDERING = 1 << 20;

  int IBV_QPT_RC = 2;
  int IBV_QPT_UD = 4;

  int IBV_QPS_RESET = 0;
  int IBV_QPS_INIT = 1;
  int IBV_QPS_RTR = 2;
  int IBV_QPS_RTS = 3;
  int IBV_QPS_ERR = 6;

  int IBV_QP_STATE = 0x1;
  int IBV_QP_ACCESS_FLAGS = 0x8;
  int IBV_QP_PKEY_INDEX = 0x10;
  int IBV_QP_PORT = 0x20;
  int IBV_QP_QKEY = 0x40;
  int IBV_QP_AV = 0x80;
  int IBV_QP_PATH_MTU = 0x100;
  int IBV_QP_TIMEOUT = 0x200;
  int IBV_QP_RETRY_CNT = 0x400;
  int IBV_QP_RNR_RETRY = 0x800;
  int IBV_QP_RQ_PSN = 0x1000;
  int IBV_QP_MAX_QP_RD_ATOMIC = 0x2000;
  int IBV_QP_MIN_RNR_TIMER = 0x8000;
  int IBV_QP_SQ_PSN = 0x10000;
  int IBV_QP_MAX_DEST_RD_ATOMIC = 0x20000;
  int IBV_QP_DEST_QPN = 0x100000;

  int IBV_WR_RDMA_WRITE = 0;
  int IBV_WR_SEND = 2;
  int IBV_WR_RDMA_READ = 4;
  int IBV_WR_ATOMIC_CMP_AND_SWP = 5;
  int IBV_WR_ATOMIC_FETCH_AND_ADD = 6;

  int IBV_SEND_FENCE = 1;
  int IBV_SEND_SIGNALED = 2;
  int IBV_SEND_INLINE = 8;

  int IBV_WC_SUCCESS = 0;
  int IBV_WC_LOC_LEN_ERR = 1;
  int IBV_WC_LOC_QP_OP_ERR = 2;
  int IBV_WC_LOC_PROT_ERR = 4;
  int IBV_WC_WR_FLUSH_ERR = 5;
  int IBV_WC_REM_INV_REQ_ERR = 9;
  int IBV_WC_REM_ACCESS_ERR = 10;
  int IBV_WC_RETRY_EXC_ERR = 12;
  int IBV_WC_RNR_RETRY_EXC_ERR = 13;

  int IBV_WC_SEND = 0;
  int IBV_WC_RDMA_WRITE = 1;
  int IBV_WC_RDMA_READ = 2;
  int IBV_WC_COMP_SWAP = 3;
  int IBV_WC_FETCH_ADD = 4;
  int IBV_WC_RECV = 128;

  int IBV_EVENT_CQ_ERR = 0;
  int IBV_EVENT_QP_FATAL = 1;
  int IBV_EVENT_DEVICE_FATAL = 8;
  int IBV_EVENT_PORT_ACTIVE = 9;
  int IBV_EVENT_PORT_ERR = 10;
  int IBV_EVENT_QP_LAST_WQE_REACHED = 16;
  int IBV_EVENT_GID_CHANGE = 18;

  int IBV_ATOMIC_NONE = 0;
  int IBV_ATOMIC_HCA = 1;
  int IBV_PORT_DOWN = 1;
  int IBV_PORT_ACTIVE = 4;
  int IBV_LINK_LAYER_INFINIBAND = 1;
  int IBV_LINK_LAYER_ETHERNET = 2;
  int IBV_QPF_GRH_REQUIRED = 1;

  interface Context extends Structs.Context {
    int ROOM = 512;
  }

  interface DeviceAttr extends Structs.DeviceAttr {
    int BYTES = 232;
    int MAX_QP = 108;
    int MAX_SGE = 120;
    int ATOMIC_CAP = 164;
  }

  interface PortAttr extends Structs.PortAttr {
    int STATE = 0;
    int LINK_LAYER = 46;
  }

  interface AsyncEvent extends Structs.AsyncEvent {
    int ELEMENT = 0;
  }

  interface CompChannel extends Structs.CompChannel {}

  interface Mr extends Structs.Mr {}

  interface Qp extends Structs.Qp {}

  interface Wc extends Structs.Wc {
    int OPCODE = 12;
    int QP_NUM = 28;
  }

  interface AhAttr extends Structs.AhAttr {
    @Structs.Member("grh.flow_label")
    int FLOW_LABEL = 16;
  }

  interface SrqInitAttr extends Structs.SrqInitAttr {}

  interface QpInitAttr extends Structs.QpInitAttr {
    int SQ_SIG_ALL = 56;
  }

  interface QpAttr extends Structs.QpAttr {}

  interface Sge extends Structs.Sge {}

  interface SendWr extends Structs.SendWr {
    int NEXT = 8;

    @Structs.Member("wr.atomic.compare_add")
    int COMPARE_ADD = 48;

    @Structs.Member("wr.atomic.swap")
    int SWAP = 56;

    @Structs.Member("wr.atomic.rkey")
    int ATOMIC_RKEY = 64;
  }

  interface RecvWr extends Structs.RecvWr {
    int NEXT = 8;
  }
}
