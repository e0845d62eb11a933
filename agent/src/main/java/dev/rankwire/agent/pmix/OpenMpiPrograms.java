package dev.rankwire.agent.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Guesses whether a command will call PMIx. A wrong guess costs time or memory, and no more. */
final class OpenMpiPrograms {
  /** Open MPI has had this soname since version 3. */
  private static final String LIBRARY = "libmpi.so.40\0";

  /** The names of a program's libraries follow its dynamic symbols, near its start. */
  private static final int HEAD_BYTES = 256 * 1024;

  private OpenMpiPrograms() {}

  /** True for an executable that links Open MPI itself, and so not for a script or for Python. */
  static boolean isOne(Command command) {
    for (String candidate : command.candidates()) {
      File file = new File(RawText.readable(command.seenFromHere(candidate)));
      if (file.isFile()) {
        try (InputStream in = new FileInputStream(file)) {
          return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1).contains(LIBRARY);
        } catch (IOException unreadable) {
          return false;
        }
      }
    }
    return false;
  }
}
