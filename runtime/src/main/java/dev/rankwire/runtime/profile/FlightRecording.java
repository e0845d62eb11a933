package dev.rankwire.runtime.profile;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.function.Consumer;
import jdk.jfr.Configuration;

/** A recording of this JVM by the JDK's Flight Recorder. */
final class FlightRecording {
  /** The copy that the asker gets counts against the pod's memory. The oldest events go first. */
  private static final long MAX_BYTES = 32 << 20;

  private FlightRecording() {}

  static void take(Period period, Consumer<InputStream> reader)
      throws IOException, InterruptedException {
    if (!Files.isWritable(Path.of(System.getProperty("java.io.tmpdir")))) {
      // The recorder needs a folder, and a pod with a read-only root has this one.
      var _ = DiagnosticCommands.run("jfrConfigure", "repositorypath=/dev/shm");
    }
    try (var recording = new jdk.jfr.Recording(Configuration.getConfiguration("profile"))) {
      // Recordings get passed around, and a pod's variables often hold secrets.
      recording.disable("jdk.InitialEnvironmentVariable");
      recording.setMaxSize(MAX_BYTES);
      recording.start();
      period.await();
      recording.stop();
      try (InputStream content = recording.getStream(null, null)) {
        reader.accept(content);
      }
    } catch (ParseException e) {
      throw new IOException(e);
    }
  }
}
