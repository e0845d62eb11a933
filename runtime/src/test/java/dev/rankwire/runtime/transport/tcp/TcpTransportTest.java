package dev.rankwire.runtime.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.JobSecretExchange;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportContract;
import dev.rankwire.runtime.transport.socket.Connector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpTransportTest extends TransportContract {
  @Override
  protected Transport open(TransportContext context) {
    return new TcpTransport(context);
  }

  @Test
  void theBuffersOfAPeerThatHasEndedAreFreed() {
    ThreadJob job = job(2);
    job.launch(
        bootstrap -> {
          End end = new End(job, bootstrap);
          if (end.rank == 1) {
            end.send(0, 0, TcpLink.MAX_PAYLOAD);
            end.until(end.transport.link(0)::isFlushed);
          } else {
            end.until(() -> !end.failures.isEmpty());
            assertThat(end.failures).containsExactly("1 after 1 frames");
            assertThat(((TcpTransport) end.transport).bufferBytes()).isZero();
          }
          end.transport.close();
        });
  }

  @Test
  void heldFramesArriveAlthoughTheSenderNeverPollsAgain() {
    ThreadJob job = job(2);
    AtomicInteger sent = new AtomicInteger(Integer.MAX_VALUE);
    job.launch(
        bootstrap -> {
          End end = new End(job, bootstrap);
          if (end.rank == 1) {
            end.send(0, 0, 8);
            Link link = end.transport.link(0);
            Region payload = Region.of(new byte[8]);
            int frames = 1;
            for (; link.isFlushed(); frames++) {
              boolean unused = link.expectMore(8);
              assertThat(link.trySend(0, 0, 0, payload, 0, 8)).isTrue();
            }
            sent.set(frames);
          } else {
            end.until(() -> end.frames.size() == sent.get());
          }
          bootstrap.fence();
          end.transport.close();
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, TcpLink.MAX_PAYLOAD + 1, 1L << 32, TcpHeader.PIECE})
  void aFrameOfImpossibleLengthClosesThatConnectionOnly(long length) {
    ThreadJob job = job(3);
    job.launch(
        bootstrap -> {
          if (bootstrap.rank() == 1) {
            Semaphore connected = new Semaphore(0);
            TransportContext context =
                new TransportContext(
                    bootstrap, job.newRegistry(), JobSecretExchange.run(bootstrap), null);
            try (Connector connector = new Connector("tcp", context, connected::release)) {
              bootstrap.fence();
              connector.connect(0);
              connected.acquire();
              ByteBuffer header =
                  ByteBuffer.allocate(TcpHeader.BYTES).order(ByteOrder.nativeOrder());
              ((Connector.Connected) connector.poll()).channel().write(header.putLong(0, length));
              bootstrap.fence();
            }
            return;
          }
          End end = new End(job, bootstrap);
          if (end.rank == 0) {
            end.until(() -> !end.failures.isEmpty());
            assertThat(end.failures).containsExactly("1 after 0 frames");
            end.send(2, 1, 10);
          } else {
            end.until(() -> !end.frames.isEmpty());
            assertThat(end.frames).containsExactly(frame(0, 1, 10));
          }
          bootstrap.fence();
          end.transport.close();
        });
  }
}
