package dev.rankwire.agent.stack;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What one thread's stack shows.
 *
 * @param isConclusive false if the walk ended before it reached either MPI or the program
 * @param call as in {@link dev.rankwire.os.CallSite}
 * @param site the program's function and line, or empty
 * @param interpreter the name of the file that holds Python, if the process has one; or empty
 * @param runtime the address of that Python's {@code _PyRuntime}
 */
record Sighting(
    boolean inMpi,
    boolean isConclusive,
    String call,
    String site,
    String interpreter,
    long runtime) {
  static Sighting read(DataInput in) throws IOException {
    return new Sighting(
        in.readBoolean(),
        in.readBoolean(),
        in.readUTF(),
        in.readUTF(),
        in.readUTF(),
        in.readLong());
  }

  void write(DataOutput out) throws IOException {
    out.writeBoolean(inMpi);
    out.writeBoolean(isConclusive);
    out.writeUTF(call);
    out.writeUTF(site);
    out.writeUTF(interpreter);
    out.writeLong(runtime);
  }

  /** The library's own threads are in it too, but in no call. */
  boolean isInNamedCall() {
    return inMpi && !call.equals("MPI");
  }
}
