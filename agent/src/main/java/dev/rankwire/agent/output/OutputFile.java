package dev.rankwire.agent.output;

import dev.rankwire.agent.files.TransferException;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A copy of one rank's two streams, in a file that outlives its pod. */
public final class OutputFile {
  private final Path path;
  private final FileOutputStream file;
  private int openStreams = 2;

  private OutputFile(Path path) throws IOException {
    this.path = path;
    file = new FileOutputStream(path.toFile(), true);
  }

  /** Null unless the rank's variables ask for one. Throws {@link SpawnException} if it cannot. */
  public static @Nullable OutputFile open(Map<String, String> environment, int attempt, int rank) {
    String folder = RawText.readable(environment.getOrDefault(RankEnvironment.OUTPUT_FOLDER, ""));
    if (folder.isEmpty()) {
      return null;
    }
    try {
      Path own = Files.createDirectories(Path.of(folder, "attempt-" + attempt));
      return new OutputFile(own.resolve("rank-" + rank + ".log"));
    } catch (IOException | InvalidPathException e) {
      throw new SpawnException(
          "cannot write its output in %s: %s. Set %s to a folder on a writable volume."
              .formatted(folder, TransferException.reasonOf(e), RankEnvironment.OUTPUT_FOLDER),
          1);
    }
  }

  /** Returns why it failed, or null. Nothing is buffered, since the pod may be killed next. */
  synchronized @Nullable LostOutput write(byte[] bytes, int length) {
    try {
      file.write(bytes, 0, length);
      return null;
    } catch (IOException e) {
      return lossBy(e);
    }
  }

  /** Closes the file after both streams. A network file system reports a full disk only then. */
  synchronized @Nullable LostOutput streamEnded() {
    try {
      if (--openStreams == 0) {
        file.close();
      }
      return null;
    } catch (IOException e) {
      return lossBy(e);
    }
  }

  private LostOutput lossBy(IOException failure) {
    return LostOutput.of(path.toString(), TransferException.reasonOf(failure));
  }
}
