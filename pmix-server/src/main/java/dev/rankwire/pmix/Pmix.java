package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Status;

/** The constants of {@code pmix_common.h}, whose values the PMIx standard fixes. */
final class Pmix {
  static final int SUCCESS = 0;
  static final int ERR_TIMEOUT = -24;
  static final int ERR_NOT_FOUND = -46;
  static final int ERR_NOT_SUPPORTED = -47;
  static final int ERR_PARTIAL_SUCCESS = -52;
  static final int ERR_DUPLICATE_KEY = -53;
  static final int OPERATION_SUCCEEDED = -157;
  static final int ERR_JOB_FAILED_TO_LAUNCH = -181;

  // Data types. Those from BOOL to DOUBLE, but for STRING, are numbers that a value holds itself.
  static final int UNDEF = 0;
  static final int BOOL = 1;
  static final int STRING = 3;
  static final int SIZE = 4;
  static final int UINT16 = 13;
  static final int UINT32 = 14;
  static final int DOUBLE = 17;
  static final int PROC = 22;
  static final int INFO = 24;
  static final int BYTE_OBJECT = 27;
  static final int DATA_ARRAY = 39;
  static final int PROC_RANK = 40;

  static final int PERSIST_FIRST_READ = 1;
  static final int GROUP_CONSTRUCT = 0;

  private Pmix() {}

  static int codeOf(Status status) {
    return switch (status) {
      case SUCCESS -> SUCCESS;
      case NOT_FOUND -> ERR_NOT_FOUND;
      case DUPLICATE_KEY -> ERR_DUPLICATE_KEY;
      case TIMEOUT -> ERR_TIMEOUT;
      case FAILED_TO_LAUNCH -> ERR_JOB_FAILED_TO_LAUNCH;
    };
  }
}
