package dev.rankwire.cli.files;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.cluster.Jobs;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * A command, such as one of {@link FilesMain}'s tasks, run through {@code pods/exec}. This stream
 * is its output.
 *
 * <p>Fabric8's own {@code exec} cannot carry bulk input: it sends a message while the last is still
 * pending, which the JDK's WebSocket refuses. So this speaks {@code v4.channel.k8s.io} over the
 * client's WebSocket: the first byte of a message is the number of a stream.
 */
public final class PodTask extends InputStream {
  /** What becomes of the command's standard error and exit status. */
  public enum Mode {
    /** Any status but 0 is an exception, with the errors as its message. */
    TASK,
    /** They are the user's. */
    COMMAND,
    /** As {@link #COMMAND}, on a terminal. */
    TERMINAL
  }

  private static final byte INPUT = 0;
  private static final byte OUTPUT = 1;
  private static final byte ERRORS = 2;
  private static final byte STATUS = 3;
  private static final byte RESIZE = 4;

  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(45);
  private static final long SHORTEST_POLL_NANOS = 50_000;
  private static final long LONGEST_POLL_NANOS = 5_000_000;
  private static final int MESSAGE_BYTES = 128 * 1024;
  private static final int MAX_ERROR_LENGTH = 2000;

  /** Follows the last output in the queue. */
  private final ByteBuffer end = ByteBuffer.allocate(0);

  /** The next message is asked for only when one is taken, so it holds two at most. */
  private final BlockingQueue<ByteBuffer> output = new LinkedBlockingQueue<>();

  private final CompletableFuture<Integer> ended = new CompletableFuture<>();
  private final Mode mode;
  private final Duration silenceLimit;
  private final WebSocket socket;
  private ByteBuffer current = ByteBuffer.allocate(0);

  PodTask(Jobs jobs, String pod, String container, List<String> command) throws IOException {
    this(jobs, pod, container, command, Mode.TASK, SILENCE_LIMIT);
  }

  /** Reads and writes fail when nothing has moved for {@code silenceLimit}. */
  public PodTask(
      Jobs jobs,
      String pod,
      String container,
      List<String> command,
      Mode mode,
      Duration silenceLimit)
      throws IOException {
    this.mode = mode;
    this.silenceLimit = silenceLimit;
    URI address =
        URI.create(
            "%s/api/v1/namespaces/%s/pods/%s/exec?stdin=true&stdout=true&%s=true&container=%s%s"
                .formatted(
                    jobs.client().getMasterUrl().toString().replaceFirst("/$", ""),
                    jobs.namespace(),
                    pod,
                    mode == Mode.TERMINAL ? "tty" : "stderr",
                    container,
                    command.stream()
                        .map(word -> "&command=" + URLEncoder.encode(word, UTF_8))
                        .collect(Collectors.joining())));
    socket =
        await(
            jobs.client()
                .getHttpClient()
                .newWebSocketBuilder()
                .subprotocol("v4.channel.k8s.io")
                .uri(address)
                .connectTimeout(SILENCE_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .buildAsync(new Receiver(jobs, pod)));
  }

  /** Throws if the task has failed, or the connection has broken before its end. */
  void awaitSuccess() throws IOException {
    await(ended);
  }

  /** After the end of the output. */
  public int awaitStatus() throws IOException {
    return await(ended);
  }

  public void resize(int columns, int rows) throws IOException {
    byte[] size = "{\"Width\":%s,\"Height\":%s}".formatted(columns, rows).getBytes(UTF_8);
    send(ByteBuffer.allocate(1 + size.length).put(RESIZE).put(size).flip());
  }

  /** The task's standard input. A write returns when the write before it has left. */
  public OutputStream input() {
    return new OutputStream() {
      private final ByteBuffer message = ByteBuffer.allocate(1 + MESSAGE_BYTES);

      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += MESSAGE_BYTES) {
          int count = Math.min(MESSAGE_BYTES, length - done);
          send(message.clear().put(INPUT).put(bytes, offset + done, count).flip());
        }
      }
    };
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Buffers with no bytes left are all equal.
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    while (current != end && !current.hasRemaining()) {
      current = nextOutput();
      socket.request();
    }
    if (current == end) {
      awaitSuccess();
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(bytes, offset, count);
    return count;
  }

  @Override
  public void close() {
    socket.sendClose(1000, "done");
  }

  private ByteBuffer nextOutput() throws IOException {
    try {
      ByteBuffer next = output.poll(silenceLimit.toSeconds(), TimeUnit.SECONDS);
      if (next == null) {
        throw silence(silenceLimit);
      }
      return next;
    } catch (InterruptedException e) {
      throw interruption();
    }
  }

  private void send(ByteBuffer message) throws IOException {
    long start = System.nanoTime();
    while (socket.queueSize() > 0 && !ended.isDone()) {
      long waited = System.nanoTime() - start;
      if (waited > silenceLimit.toNanos()) {
        throw silence(silenceLimit);
      }
      // Fabric8 does not say when a message has left. A fixed pause would cap the bandwidth.
      LockSupport.parkNanos(Math.clamp(waited / 8, SHORTEST_POLL_NANOS, LONGEST_POLL_NANOS));
    }
    if (ended.isDone() || !socket.send(message)) {
      awaitSuccess();
      throw new EOFException("the pod has stopped reading");
    }
  }

  private static <T> T await(Future<T> result) throws IOException {
    try {
      return result.get(SILENCE_LIMIT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refusal) {
        int code = refusal.getResponse().code();
        throw code == HTTP_FORBIDDEN
            ? new TransferException("the cluster forbids pods/exec, which the role edit allows")
            : new IOException("the cluster answered pods/exec with the status " + code, e);
      }
      throw e.getCause() instanceof IOException known ? known : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw silence(SILENCE_LIMIT);
    } catch (InterruptedException e) {
      throw interruption();
    }
  }

  /** The flag stays set, so that the transfer is not tried again. */
  private static IOException interruption() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException();
  }

  private static IOException silence(Duration limit) {
    return new IOException("nothing moved for " + limit.toSeconds() + " s");
  }

  private final class Receiver implements WebSocket.Listener {
    private final Jobs jobs;
    private final String pod;
    private final StringBuilder errors = new StringBuilder();

    Receiver(Jobs jobs, String pod) {
      this.jobs = jobs;
      this.pod = pod;
    }

    @Override
    public void onMessage(WebSocket from, ByteBuffer message) {
      byte stream = message.hasRemaining() ? message.get() : INPUT;
      if (stream == OUTPUT) {
        output.add(message);
        return;
      } else if (stream == ERRORS && mode != Mode.TASK) {
        byte[] bytes = new byte[message.remaining()];
        message.get(bytes);
        System.err.writeBytes(bytes);
      } else if (stream == ERRORS && errors.length() < MAX_ERROR_LENGTH) {
        errors.append(UTF_8.decode(message));
      } else if (stream == STATUS && message.hasRemaining()) {
        String json = UTF_8.decode(message).toString();
        finish(jobs.client().getKubernetesSerialization().unmarshal(json, JsonNode.class));
      }
      from.request();
    }

    @Override
    public void onClose(WebSocket from, int code, String reason) {
      onError(from, new EOFException("the connection was closed"));
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      ended.completeExceptionally(failure);
      output.add(end);
    }

    private void finish(JsonNode status) {
      String said = errors.isEmpty() ? status.path("message").asText() : errors.toString().strip();
      if (status.path("status").asText().equals("Success")) {
        ended.complete(0);
      } else if (mode != Mode.TASK && status.path("reason").asText().equals("NonZeroExitCode")) {
        ended.complete(status.at("/details/causes/0/message").asInt());
      } else if (status.at("/details/causes/0/message").asInt() == FilesMain.REFUSED) {
        ended.completeExceptionally(new TransferException("in the pod " + pod + ": " + said));
      } else {
        ended.completeExceptionally(new IOException(said));
      }
      output.add(end);
    }
  }
}
