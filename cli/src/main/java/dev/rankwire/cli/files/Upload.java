package dev.rankwire.cli.files;

import dev.rankwire.agent.files.Archive;
import dev.rankwire.agent.files.Retries;
import dev.rankwire.cli.text.Words;
import java.io.DataInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.time.Duration;

/** Sends an archive to a store. After a break it goes on from where the store has got to. */
final class Upload {
  private static final Duration RETRY_LIMIT = Duration.ofMinutes(2);

  /** Starts the task {@code RECEIVE} in a pod of the store. */
  interface Receiver {
    PodTask start() throws IOException, InterruptedException;
  }

  private final Archive archive;
  private long sent;

  Upload(Archive archive) {
    this.archive = archive;
  }

  /** Returns once the store has checked every file. */
  void sendTo(Receiver receiver) throws IOException, InterruptedException {
    Retries retries = new Retries("the store's pod", RETRY_LIMIT);
    long stored = 0;
    for (boolean first = true; ; first = false) {
      try (PodTask task = receiver.start();
          ProgressBar bar = new ProgressBar(archive.size())) {
        stored = new DataInputStream(task).readLong();
        if (!first && sent > 0) {
          Words.remark("the connection broke, and shipping goes on from " + Words.bytes(stored));
        }
        sent = stored;
        archive.writeTo(
            new FilterOutputStream(task.input()) {
              @Override
              public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
                sent += length;
                bar.show(sent);
              }
            },
            stored);
        task.awaitSuccess();
        return;
      } catch (IOException e) {
        retries.after(e, stored);
      }
    }
  }
}
