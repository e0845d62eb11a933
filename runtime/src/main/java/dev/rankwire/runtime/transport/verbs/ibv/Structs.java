package dev.rankwire.runtime.transport.verbs.ibv;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Byte offsets in the structs of {@code infiniband/verbs.h} on 64-bit Linux. A test compiles every
 * one against the header: a class is the struct of the same name, a field is the member of the same
 * name, {@code BYTES} is the size, and {@code ROOM} is at least the size of a struct that grows.
 */
final class Structs {
  private Structs() {}

  /** The C path of a member that is nested in another. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Member {
    String value();
  }

  interface Context {
    @Member("ops.poll_cq")
    int POLL_CQ = 96;

    @Member("ops.req_notify_cq")
    int REQ_NOTIFY_CQ = 104;

    @Member("ops.post_srq_recv")
    int POST_SRQ_RECV = 168;

    @Member("ops.post_send")
    int POST_SEND = 208;

    @Member("ops.post_recv")
    int POST_RECV = 216;

    int ASYNC_FD = 268;
  }

  interface DeviceAttr {
    int ROOM = 512;
    int MAX_QP = 108;
    int MAX_QP_WR = 112;
    int MAX_CQE = 132;
    int MAX_QP_RD_ATOM = 144;
    int MAX_QP_INIT_RD_ATOM = 156;
    int ATOMIC_CAP = 164;
    int MAX_SRQ = 212;
    int MAX_SRQ_WR = 216;
  }

  interface PortAttr {
    int ROOM = 128;
    int ACTIVE_MTU = 8;
    int MAX_MSG_SZ = 20;
    int LID = 34;
    int FLAGS = 47;
  }

  interface AsyncEvent {
    int BYTES = 16;
    int EVENT_TYPE = 8;

    @Member("element.qp")
    int QP = 0;
  }

  interface CompChannel {
    int FD = 8;
  }

  interface Mr {
    int LKEY = 36;
    int RKEY = 40;
  }

  interface Wc {
    int BYTES = 48;
    int WR_ID = 0;
    int STATUS = 8;
    int BYTE_LEN = 20;
  }

  interface AhAttr {
    int BYTES = 32;

    @Member("grh.dgid")
    int DGID = 0;

    @Member("grh.sgid_index")
    int SGID_INDEX = 20;

    @Member("grh.hop_limit")
    int HOP_LIMIT = 21;

    @Member("grh.traffic_class")
    int TRAFFIC_CLASS = 22;

    int DLID = 24;
    int SL = 26;
    int IS_GLOBAL = 29;
    int PORT_NUM = 30;
  }

  interface SrqInitAttr {
    int BYTES = 24;

    @Member("attr.max_wr")
    int MAX_WR = 8;

    @Member("attr.max_sge")
    int MAX_SGE = 12;
  }

  interface QpInitAttr {
    int BYTES = 64;
    int SEND_CQ = 8;
    int RECV_CQ = 16;
    int SRQ = 24;

    @Member("cap.max_send_wr")
    int MAX_SEND_WR = 32;

    @Member("cap.max_recv_wr")
    int MAX_RECV_WR = 36;

    @Member("cap.max_send_sge")
    int MAX_SEND_SGE = 40;

    @Member("cap.max_recv_sge")
    int MAX_RECV_SGE = 44;

    @Member("cap.max_inline_data")
    int MAX_INLINE_DATA = 48;

    int QP_TYPE = 52;
  }

  interface Qp {
    int QP_NUM = 52;
  }

  interface QpAttr {
    int BYTES = 144;
    int QP_STATE = 0;
    int PATH_MTU = 8;
    int QKEY = 16;
    int RQ_PSN = 20;
    int SQ_PSN = 24;
    int DEST_QP_NUM = 28;
    int QP_ACCESS_FLAGS = 32;
    int AH_ATTR = 56;
    int PKEY_INDEX = 120;
    int MAX_RD_ATOMIC = 126;
    int MAX_DEST_RD_ATOMIC = 127;
    int MIN_RNR_TIMER = 128;
    int PORT_NUM = 129;
    int TIMEOUT = 130;
    int RETRY_CNT = 131;
    int RNR_RETRY = 132;
  }

  interface Sge {
    int BYTES = 16;
    int ADDR = 0;
    int LENGTH = 8;
    int LKEY = 12;
  }

  interface SendWr {
    int BYTES = 128;
    int WR_ID = 0;
    int NEXT = 8;
    int SG_LIST = 16;
    int NUM_SGE = 24;
    int OPCODE = 28;
    int SEND_FLAGS = 32;

    @Member("wr.rdma.remote_addr")
    int REMOTE_ADDR = 40;

    @Member("wr.rdma.rkey")
    int RKEY = 48;

    @Member("wr.atomic.remote_addr")
    int ATOMIC_REMOTE_ADDR = 40;

    @Member("wr.atomic.compare_add")
    int COMPARE_ADD = 48;

    @Member("wr.atomic.swap")
    int SWAP = 56;

    @Member("wr.atomic.rkey")
    int ATOMIC_RKEY = 64;

    @Member("wr.ud.ah")
    int AH = 40;

    @Member("wr.ud.remote_qpn")
    int REMOTE_QPN = 48;

    @Member("wr.ud.remote_qkey")
    int REMOTE_QKEY = 52;
  }

  interface RecvWr {
    int BYTES = 32;
    int WR_ID = 0;
    int NEXT = 8;
    int SG_LIST = 16;
    int NUM_SGE = 24;
  }
}
