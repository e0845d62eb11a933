package dev.rankwire.runtime.error;

/** The standard's error classes. Programs see their codes, so new ones go at the end. */
public enum ErrorClass {
  SUCCESS("no error"),
  BUFFER("invalid buffer"),
  COUNT("invalid count"),
  TYPE("invalid datatype"),
  TAG("invalid tag"),
  COMM("invalid communicator"),
  RANK("invalid rank"),
  REQUEST("invalid request"),
  ROOT("invalid root"),
  GROUP("invalid group"),
  OP("invalid reduction operation"),
  TOPOLOGY("invalid topology"),
  DIMS("invalid dimensions"),
  ARG("invalid argument"),
  UNKNOWN("unknown error"),
  TRUNCATE("message truncated"),
  OTHER("other error"),
  INTERN("internal error"),
  IN_STATUS("the error is in a status"),
  PENDING("request still pending"),
  ACCESS("permission denied"),
  AMODE("invalid access mode"),
  ASSERT("invalid assertion"),
  BAD_FILE("invalid file name"),
  BASE("invalid base address"),
  CONVERSION("data conversion failed"),
  DISP("invalid displacement"),
  DUP_DATAREP("data representation already defined"),
  FILE_EXISTS("file exists"),
  FILE_IN_USE("file in use"),
  FILE("invalid file"),
  INFO_KEY("invalid info key"),
  INFO_NOKEY("no such info key"),
  INFO_VALUE("invalid info value"),
  INFO("invalid info object"),
  IO("input or output failed"),
  KEYVAL("invalid attribute key"),
  LOCKTYPE("invalid lock type"),
  NAME("no such service name"),
  NO_MEM("out of memory"),
  NOT_SAME("ranks disagree on a collective call"),
  NO_SPACE("no space left"),
  NO_SUCH_FILE("no such file"),
  PORT("invalid port"),
  QUOTA("quota exceeded"),
  READ_ONLY("read-only file"),
  RMA_CONFLICT("conflicting accesses to a window"),
  RMA_SYNC("wrong window synchronization"),
  SERVICE("invalid service name"),
  SIZE("invalid size"),
  SPAWN("cannot spawn processes"),
  UNSUPPORTED_DATAREP("unsupported data representation"),
  UNSUPPORTED_OPERATION("unsupported operation"),
  WIN("invalid window"),
  RMA_RANGE("access outside a window"),
  RMA_ATTACH("memory cannot be attached"),
  RMA_SHARED("memory cannot be shared"),
  RMA_FLAVOR("wrong kind of window"),
  SYSRESOURCE("out of a system resource"),
  T_NOT_INITIALIZED("the tool interface is not open"),
  T_CANNOT_INIT("the tool interface cannot be opened"),
  T_INVALID("invalid use of the tool interface"),
  T_INVALID_INDEX("no variable or category has that index"),
  T_INVALID_ITEM("no such item in the enumeration"),
  T_INVALID_NAME("no variable or category has that name"),
  T_INVALID_HANDLE("invalid handle of a variable"),
  T_INVALID_SESSION("invalid session"),
  T_CVAR_SET_NEVER("the variable can no longer be set"),
  T_PVAR_NO_STARTSTOP("the variable cannot be started or stopped"),
  T_PVAR_NO_WRITE("the variable cannot be written or reset"),
  PROC_FAILED("a process failed or cannot be reached"),
  PROC_FAILED_PENDING("a process has failed, and a receive from any source is still pending"),
  REVOKED("the communicator has been revoked"),
  SESSION("invalid session"),
  ERRHANDLER("invalid error handler"),
  PROC_ABORTED("a process has aborted"),
  VALUE_TOO_LARGE("a value is too large for its result");

  private final String meaning;

  ErrorClass(String meaning) {
    this.meaning = meaning;
  }

  @SuppressWarnings("EnumOrdinal") // The order is the numbering.
  public int code() {
    return ordinal();
  }

  /** The standard's name. */
  public String label() {
    if (this == SUCCESS) {
      return "MPI_SUCCESS";
    }
    return name().startsWith("T_") ? "MPI_T_ERR_" + name().substring(2) : "MPI_ERR_" + name();
  }

  public String meaning() {
    return meaning;
  }
}
