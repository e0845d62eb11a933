package dev.rankwire.runtime.transport.verbs.ibv;

/** Constants of the C headers, under their C names. A test compiles every one against them. */
final class Constants {
  static final int IBV_ACCESS_LOCAL_WRITE = 1;
  static final int IBV_ACCESS_REMOTE_WRITE = 2;
  static final int IBV_ACCESS_REMOTE_READ = 4;
  static final int IBV_ACCESS_REMOTE_ATOMIC = 8;
  static final int IBV_ACCESS_RELAXED_ORDERING = 1 << 20;

  static final int IBV_ATOMIC_NONE = 0;

  static final int IBV_QPT_RC = 2;
  static final int IBV_QPT_UD = 4;

  static final int IBV_QPS_INIT = 1;
  static final int IBV_QPS_RTR = 2;
  static final int IBV_QPS_RTS = 3;
  static final int IBV_QPS_ERR = 6;

  static final int IBV_QP_STATE = 1;
  static final int IBV_QP_ACCESS_FLAGS = 1 << 3;
  static final int IBV_QP_PKEY_INDEX = 1 << 4;
  static final int IBV_QP_PORT = 1 << 5;
  static final int IBV_QP_QKEY = 1 << 6;
  static final int IBV_QP_AV = 1 << 7;
  static final int IBV_QP_PATH_MTU = 1 << 8;
  static final int IBV_QP_TIMEOUT = 1 << 9;
  static final int IBV_QP_RETRY_CNT = 1 << 10;
  static final int IBV_QP_RNR_RETRY = 1 << 11;
  static final int IBV_QP_RQ_PSN = 1 << 12;
  static final int IBV_QP_MAX_QP_RD_ATOMIC = 1 << 13;
  static final int IBV_QP_MIN_RNR_TIMER = 1 << 15;
  static final int IBV_QP_SQ_PSN = 1 << 16;
  static final int IBV_QP_MAX_DEST_RD_ATOMIC = 1 << 17;
  static final int IBV_QP_DEST_QPN = 1 << 20;

  static final int IBV_MTU_256 = 1;
  static final int IBV_QPF_GRH_REQUIRED = 1;

  static final int IBV_WR_RDMA_WRITE = 0;
  static final int IBV_WR_SEND = 2;
  static final int IBV_WR_RDMA_READ = 4;
  static final int IBV_WR_ATOMIC_CMP_AND_SWP = 5;
  static final int IBV_WR_ATOMIC_FETCH_AND_ADD = 6;
  static final int IBV_SEND_SIGNALED = 2;
  static final int IBV_SEND_INLINE = 8;

  static final int IBV_WC_SUCCESS = 0;

  static final int IBV_EVENT_CQ_ERR = 0;
  static final int IBV_EVENT_DEVICE_FATAL = 8;
  static final int IBV_EVENT_PORT_ACTIVE = 9;
  static final int IBV_EVENT_PORT_ERR = 10;
  static final int IBV_EVENT_SRQ_ERR = 14;
  static final int IBV_EVENT_GID_CHANGE = 18;
  static final int IBV_EVENT_QP_LAST_WQE_REACHED = 16;

  private Constants() {}
}
