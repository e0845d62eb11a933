package dev.rankwire.agent.process;

import dev.rankwire.os.Processes;

/** The signals that Rankwire sends, handles or names, with their numbers on Linux. */
public enum Signal {
  HUP(1),
  INT(2),
  QUIT(3),
  ILL(4),
  TRAP(5),
  ABRT(6),
  BUS(7),
  FPE(8),
  KILL(9),
  USR1(10),
  SEGV(11),
  USR2(12),
  PIPE(13),
  ALRM(14),
  TERM(15),
  CONT(18),
  STOP(19),
  TSTP(20);

  /** A shell reports death by a signal as this plus the signal's number. */
  static final int STATUS_BASE = 128;

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  int number() {
    return number;
  }

  public int exitStatus() {
    return STATUS_BASE + number;
  }

  /** Why a job ended that was asked to by this signal. */
  public String asCause() {
    return this == INT ? "interrupted" : "stopped by SIG" + this;
  }

  static String nameOf(int number) {
    for (Signal signal : values()) {
      if (signal.number == number) {
        return "SIG" + signal;
      }
    }
    return "signal " + number;
  }

  /** Sends this signal to this process. */
  public void raise() {
    Processes.kill(ProcessHandle.current().pid(), number);
  }

  /** Runs {@code action}, on a new thread, whenever this signal arrives. */
  @SuppressWarnings("SunApi") // The JDK has no other way.
  public void handle(Runnable action) {
    try {
      sun.misc.Signal.handle(new sun.misc.Signal(name()), _ -> action.run());
    } catch (IllegalArgumentException reserved) {
      // Under -Xrs the JVM refuses. The signal then kills this process, and with it its children.
    }
  }
}
