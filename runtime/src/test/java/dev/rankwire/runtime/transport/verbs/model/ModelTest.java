package dev.rankwire.runtime.transport.verbs.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.AddressVector;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The model catches what it says it does, and takes the liberties that it says it does. */
class ModelTest {
  private static final int BYTES = 4096;
  private static final int DEPTH = 4;

  private ModelFabric fabric;
  private ModelProcess process;
  private Device device;
  private CompletionQueue completions;
  private QueuePair pair;
  private SendRequest request;
  private MemoryRegion source;
  private MemoryRegion target;

  @AfterEach
  void close() {
    fabric.close();
  }

  @Test
  void keysAndBoundsAndRightsAreChecked() {
    open(Profile.MLX5);
    request.write(target.address(), target.localKey());
    assertFails("a remote key names no region");
    request.write(target.address() + BYTES - 7, target.remoteKey());
    assertFails("a remote access of 8 bytes leaves its region");
    request.write(source.address(), source.remoteKey());
    assertFails("a remote region does not grant access");
    request.write(target.address(), target.remoteKey());
    request.local(source.address(), 8, target.localKey());
    assertFails("a local access of 8 bytes leaves its region");
  }

  @Test
  void statesAndDepthsAndLifetimesAreChecked() {
    open(Profile.MLX5);
    assertThatThrownBy(() -> request.post(newPair(), 0, true, false))
        .hasMessageContaining("Invalid");
    for (int i = 0; i < DEPTH; i++) {
      request.post(pair, i, false, false);
    }
    assertThatThrownBy(() -> request.post(pair, 0, true, false)).hasMessageContaining("Invalid");
    completions.close();
    assertThat(fabric.takeBreaches())
        .contains(
            "a send is posted before the queue pair is ready to send",
            "a send queue overflows",
            "a Completions is destroyed while in use");
  }

  @Test
  void aBreachFailsTheTest() {
    open(Profile.MLX5);
    source.close();
    request.post(pair, 0, true, false);
    assertThat(await()).isNotZero();
    assertThatThrownBy(fabric::throwIfBreached).hasMessageContaining("a local key names no region");
    fabric.takeBreaches();
  }

  @ParameterizedTest
  @CsvSource({"MLX5, false, 2", "MLX5, true, 1", "IGNORES_INLINE, true, 2"})
  void dataIsReadLateUnlessTheCardTakesItInline(Profile profile, boolean inline, long written) {
    open(profile);
    fabric.pause(true);
    NativeMemory.putLong(source.address(), 1);
    request.post(pair, 0, false, inline);
    NativeMemory.putLong(source.address(), 2);
    fabric.pause(false);
    readBack();
    assertThat(NativeMemory.getLong(target.address())).isEqualTo(written);
  }

  @Test
  void aRelaxedWriteMayLandAfterItsCompletionButBeforeALaterRead() {
    open(Profile.MLX5);
    fabric.holdingRelaxedWrites();
    NativeMemory.putLong(source.address(), 1);
    request.post(pair, 0, true, false);
    assertThat(await()).isZero();
    assertThat(NativeMemory.getLong(target.address())).isZero();
    readBack();
    assertThat(NativeMemory.getLong(target.address())).isOne();
  }

  @Test
  void aSendWaitsForAReceiveAndADestroyedQueuePairLosesItsCompletions() {
    open(Profile.MLX5);
    request.send();
    request.post(pair, 0, true, false);
    while (process.count(ModelCounter.RECEIVER_NOT_READY) == 0) {
      assertThat(completions.fetch()).isFalse();
    }
    NativeMemory.putLong(source.address(), 1);
    pair.newReceiveRequest().post(1, target.address(), BYTES, target.localKey());
    while (NativeMemory.getLongAcquire(target.address()) == 0) {
      Thread.onSpinWait();
    }
    pair.close();
    assertThat(completions.fetch()).isFalse();
  }

  /** Leaves a queue pair that is connected to itself, and a request to write eight bytes. */
  private void open(Profile profile) {
    fabric = new ModelFabric(profile, 1, 1, 1);
    process = fabric.newProcess(0);
    device = process.loadLibrary().open(fabric.node(0).card(0).name());
    completions = new CompletionQueue(device, 16);
    source = MemoryRegion.allocate(device, BYTES, MemoryRegion.Access.LOCAL);
    target = MemoryRegion.allocate(device, BYTES, MemoryRegion.Access.PEERS_WRITE_RELAXED);
    request = new SendRequest(device);
    request.write(target.address(), target.remoteKey());
    request.local(source.address(), 8, source.localKey());
    connect();
  }

  private QueuePair newPair() {
    return QueuePair.reliable(
        device, completions, null, new QueuePair.InitAttributes(DEPTH, DEPTH, 64, Card.PORT, 0));
  }

  private void connect() {
    AddressVector self =
        new AddressVector(Card.PORT, Card.NODE_GID, 0, 0xffff_0a00_0001L, 0, true, BYTES, 0, 0);
    pair = newPair();
    pair.connect(pair.address(), new QueuePair.ConnectionAttributes(self, 1, 1, 14));
  }

  private int await() {
    while (!completions.fetch() || !completions.next()) {
      Thread.onSpinWait();
    }
    return completions.status();
  }

  private void readBack() {
    request.read(target.address(), target.remoteKey());
    request.local(source.address() + 8, 8, source.localKey());
    request.post(pair, 0, true, false);
    assertThat(await()).isZero();
  }

  private void assertFails(String breach) {
    request.post(pair, 0, false, false);
    assertThat(await()).isNotZero();
    assertThat(fabric.takeBreaches()).singleElement().asString().contains(breach);
    connect();
  }
}
