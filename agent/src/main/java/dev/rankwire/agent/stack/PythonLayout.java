package dev.rankwire.agent.stack;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one version of CPython keeps what a traceback needs: the {@code offsetof} of each field, on
 * 64 bits. A field that the version lacks has {@link #NONE}.
 *
 * @param minor the 12 of 3.12
 * @param interpreter {@code interpreters.main} in {@code _PyRuntimeState}
 * @param threads the head of the list in {@code PyInterpreterState}
 * @param threadId {@code native_thread_id} in {@code PyThreadState}
 * @param frame there too, the current frame, or the {@code _PyCFrame} that leads to it
 * @param inCframe {@code current_frame} in {@code _PyCFrame}
 */
record PythonLayout(
    int minor,
    int interpreter,
    int threads,
    int threadId,
    int frame,
    int inCframe,
    Frame frames,
    Code code) {
  static final int NONE = -1;

  /** A build without the global lock has a "t" after its version, and other objects. */
  private static final Pattern FILE = Pattern.compile("(?:lib)?python3\\.([0-9]{1,2})(?:[. ].*)?");

  /** {@code instruction} is {@code f_lasti}, {@code prev_instr} or {@code instr_ptr}. */
  record Frame(int previous, int code, int instruction, int owner) {}

  /** The fields of {@code PyCodeObject}. */
  record Code(int file, int name, int firstLine, int lineTable, int instructions) {}

  /** Empty unless a file of this name is a known version of the interpreter. */
  static Optional<PythonLayout> of(String file) {
    Matcher name = FILE.matcher(file);
    if (!name.matches()) {
      return Optional.empty();
    }
    int minor = Integer.parseInt(name.group(1));
    Code early = new Code(104, 112, 40, 120, NONE);
    return Optional.ofNullable(
        switch (minor) {
          case 8, 9 ->
              new PythonLayout(minor, 40, 8, NONE, 24, NONE, new Frame(24, 32, 104, NONE), early);
          case 10 ->
              new PythonLayout(minor, 40, 8, NONE, 24, NONE, new Frame(24, 32, 96, NONE), early);
          case 11 ->
              new PythonLayout(
                  minor,
                  48,
                  16,
                  160,
                  56,
                  8,
                  new Frame(48, 32, 56, 69),
                  new Code(112, 120, 72, 136, 184));
          case 12 ->
              new PythonLayout(
                  minor,
                  48,
                  72,
                  144,
                  56,
                  0,
                  new Frame(8, 0, 56, 70),
                  new Code(112, 120, 68, 136, 192));
          case 13 ->
              new PythonLayout(
                  minor,
                  640,
                  7344,
                  160,
                  72,
                  NONE,
                  new Frame(8, 0, 56, 70),
                  new Code(112, 120, 68, 136, 200));
          case 14 ->
              new PythonLayout(
                  minor,
                  816,
                  7344,
                  160,
                  72,
                  NONE,
                  new Frame(8, 0, 56, 74),
                  new Code(112, 120, 68, 136, 208));
          default -> null;
        });
  }

  /** Where a string's characters start. */
  int characters(boolean ascii) {
    return minor < 12 ? (ascii ? 48 : 72) : (ascii ? 40 : 56);
  }
}
