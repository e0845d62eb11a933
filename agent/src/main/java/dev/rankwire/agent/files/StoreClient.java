package dev.rankwire.agent.files;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * Asks the pods of a store for its archive. A request is the offset from which to send, in eight
 * bytes. The answer is a {@link State} in one byte, and then the archive, if that pod has it.
 */
public record StoreClient(SSLContext tls, Addresses addresses) {
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  /** Where the store's pods are at this moment. */
  public interface Addresses {
    List<InetSocketAddress> resolve() throws UnknownHostException;
  }

  enum State {
    EMPTY(0),
    HOLDING(1),

    /** It has the archive, but has been told to stop. */
    LEAVING(2);

    final int code;

    State(int code) {
      this.code = code;
    }
  }

  /** Every pod of the store has answered, and none has the archive. */
  private static final class AllEmpty extends IOException {
    private static final long serialVersionUID = 1L;

    AllEmpty() {
      super("none of its pods has the files");
    }
  }

  /**
   * Fills a pod's working folder.
   *
   * @param lostAfter how long only empty pods may answer. DNS can lag behind a new pod by less.
   */
  public void download(Path folder, Retries retries, Duration lostAfter) throws IOException {
    ResumingInput.Source source =
        new ResumingInput.Source() {
          private Instant emptySince = Instant.MAX;

          @Override
          public InputStream open(long offset) throws IOException {
            try {
              InputStream found = StoreClient.this.open(offset);
              emptySince = Instant.MAX;
              return found;
            } catch (AllEmpty e) {
              emptySince = Collections.min(List.of(emptySince, Instant.now()));
              if (Instant.now().isAfter(emptySince.plus(lostAfter))) {
                throw new TransferException(
                    "the job's files are gone: their upload did not finish, or the pods that kept"
                        + " them were lost together. Submit the job again.");
              }
              throw e;
            }
          }
        };
    try (InputStream archive = new ResumingInput(source, retries)) {
      ArchiveReader.unpack(archive, folder);
    }
  }

  /** From any pod that has the archive. The choice is random, to spread a job's pods over them. */
  InputStream open(long offset) throws IOException {
    List<InetSocketAddress> pods = new ArrayList<>(addresses.resolve());
    Collections.shuffle(pods);
    IOException failure = new AllEmpty();
    for (InetSocketAddress pod : pods) {
      try {
        Answer answer = ask(pod, offset);
        if (answer.state() != State.EMPTY) {
          return answer.archive();
        }
        answer.archive().close();
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  /** Whether a pod that is there to stay has the archive, which has {@code size} bytes. */
  boolean isHeld(long size) throws UnknownHostException {
    for (InetSocketAddress pod : addresses.resolve()) {
      try {
        Answer answer = ask(pod, size);
        answer.archive().close();
        if (answer.state() == State.HOLDING) {
          return true;
        }
      } catch (IOException e) {
        // A pod that does not answer holds nothing that anyone could use.
      }
    }
    return false;
  }

  /** Closing the stream closes the connection. */
  private record Answer(State state, InputStream archive) {}

  private Answer ask(InetSocketAddress pod, long offset) throws IOException {
    SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket();
    try {
      socket.setEnabledProtocols(StoreKey.PROTOCOLS);
      socket.setTcpNoDelay(true);
      socket.connect(pod, (int) CONNECT_TIMEOUT.toMillis());
      socket.setSoTimeout((int) TIMEOUT.toMillis());
      new DataOutputStream(socket.getOutputStream()).writeLong(offset);
      int code = socket.getInputStream().read();
      State state =
          Stream.of(State.values())
              .filter(each -> each.code == code)
              .findFirst()
              .orElseThrow(() -> new IOException(pod + " gave no answer"));
      return new Answer(state, socket.getInputStream());
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
