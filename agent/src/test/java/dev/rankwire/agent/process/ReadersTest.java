package dev.rankwire.agent.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ReadersTest {
  private final BlockingQueue<Integer> counts = new LinkedBlockingQueue<>();

  private void readOnce(Descriptor descriptor) {
    Readers.whenReadable(descriptor, () -> counts.add(descriptor.read(new byte[8], 0, 8)));
  }

  @Test
  void aReaderRunsForBytesAndForTheEndWhileAnotherIsStuck() throws InterruptedException {
    Descriptor.Pair stuck = Descriptor.pipe();
    CompletableFuture<Void> release = new CompletableFuture<>();
    stuck.second().close();
    Readers.whenReadable(
        stuck.first(),
        () -> {
          counts.add(-1);
          release.join();
          stuck.first().close();
        });
    assertThat(counts.take()).isEqualTo(-1);

    Descriptor.Pair pipe = Descriptor.pipe();
    readOnce(pipe.first());
    pipe.second().write(new byte[3], 3);
    assertThat(counts.take()).isEqualTo(3);

    readOnce(pipe.first());
    pipe.second().close();
    assertThat(counts.take()).isZero();
    pipe.first().close();
    release.complete(null);
  }

  @Test
  void shuttingOnesOwnSocketDownWakesItsReader() throws InterruptedException {
    Descriptor.Pair sockets = Descriptor.socketPair();
    readOnce(sockets.first());
    sockets.first().shutDown();
    assertThat(counts.take()).isZero();
    sockets.first().close();
    sockets.second().close();
  }
}
