package dev.rankwire.agent.output;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.WriteError;

/**
 * A child's output could not be passed on, which ends the job.
 *
 * @param status the job's exit status
 */
public record LostOutput(int status, String cause) {
  /** What a shell reports for a command that SIGPIPE has killed. */
  private static final int BROKEN_PIPE_STATUS = 141;

  static LostOutput of(Descriptor stream, WriteError error) {
    String name = stream.equals(Descriptor.STANDARD_OUTPUT) ? "standard output" : "standard error";
    return error.isBrokenPipe()
        ? new LostOutput(
            BROKEN_PIPE_STATUS,
            "stopped as by SIGPIPE, since nothing reads its " + name + " any more")
        : of(name, error.describe());
  }

  static LostOutput of(String destination, String reason) {
    return new LostOutput(
        1,
        "cannot write to %s: %s. The job's output is incomplete: make room, or send it elsewhere."
            .formatted(destination, reason));
  }
}
