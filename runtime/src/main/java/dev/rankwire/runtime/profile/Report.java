package dev.rankwire.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.RankProfile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Hands a rank's profile to its launcher, once. */
final class Report implements Runnable {
  private final Recording recording;
  private final String destination;
  private boolean made;

  Report(Recording recording, String destination) {
    this.recording = recording;
    this.destination = destination;
  }

  @Override
  public synchronized void run() {
    RankProfile profile = profileOf(recording);
    if (made || profile == null) {
      return;
    }
    made = true;
    try {
      write((profile.encode() + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      System.err.println("rankwire: rank " + profile.rank() + " cannot report its profile: " + e);
    }
  }

  /** Null before Init. */
  static @Nullable RankProfile profileOf(Recording recording) {
    return recording.profile(
        number(RankEnvironment.ATTEMPT, 1),
        number(RankEnvironment.SIZE, 1),
        number(RankEnvironment.RANK, 0));
  }

  /** In one write, so that no other rank's comes between, and past whatever System.err now is. */
  private void write(byte[] line) throws IOException {
    if (destination.equals(RankProfile.TO_LOG)) {
      new FileOutputStream(FileDescriptor.err).write(line);
      return;
    }
    Path link = Path.of(destination);
    if (!Files.isSymbolicLink(link)
        || !Files.readSymbolicLink(link).toString().startsWith("/memfd:" + RankProfile.FILE_NAME)) {
      throw new IOException(
          RankProfile.VARIABLE + " must be " + RankProfile.TO_LOG + ", or be left to --profile");
    }
    try (FileOutputStream file = new FileOutputStream(destination, true)) {
      file.write(line);
    }
  }

  private static int number(String variable, int fallback) {
    String text = requireNonNullElse(System.getenv(variable), "");
    return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : fallback;
  }
}
