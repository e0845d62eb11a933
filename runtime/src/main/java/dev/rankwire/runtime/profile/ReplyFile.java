package dev.rankwire.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.Inspection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Where the reply to an {@link Inspection} goes. */
record ReplyFile(Path file) {
  /** False once the asker has gone. Nothing is ever written to a file of another kind. */
  boolean isAwaited() {
    try {
      return Files.readSymbolicLink(file).toString().startsWith("/memfd:" + Inspection.REPLY_NAME);
    } catch (IOException gone) {
      return false;
    }
  }

  void answer(InputStream content) {
    write(Inspection.ANSWERED, content);
  }

  void answer(String text) {
    write(Inspection.ANSWERED, streamOf(text));
  }

  void refuse(String reason) {
    write(Inspection.REFUSED, streamOf(reason));
  }

  private static InputStream streamOf(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private void write(byte outcome, InputStream content) {
    if (!isAwaited()) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      content.transferTo(Channels.newOutputStream(channel.position(1)));
      channel.write(ByteBuffer.wrap(new byte[] {outcome}), 0);
    } catch (IOException e) {
      // The asker has gone, or gives up when its time is over. Neither affects the job.
    }
  }
}
