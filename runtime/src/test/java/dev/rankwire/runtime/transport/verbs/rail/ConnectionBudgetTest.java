package dev.rankwire.runtime.transport.verbs.rail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.ModelProcess;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionBudgetTest {
  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 1, 8, 1);

  private final ModelProcess process = fabric.newProcess(0);

  /** One rank makes the lanes that its set-ups would, and connects none. */
  @Test
  void aRankOf4096ThatAllTalkPinsAtMost128MebibytesOnEightRails() {
    withRails(
        rails -> {
          List<RailPath> paths = rails.all().stream().map(RailPath::loopback).toList();
          ConnectionBudget budget = new ConnectionBudget(rails, 4095, 1);
          rails.all().getFirst().datagramEndpoint();
          long estimate = process.count(ModelCounter.PINNED_BYTES);
          List<Lane> lanes = new ArrayList<>();
          for (int peer = 0; peer < 4095; peer++) {
            LinkSize size = budget.reserve();
            assertThat(size).isNotEqualTo(LinkSize.DATAGRAM);
            lanes.addAll(budget.newLanes(size, size.choose(paths, peer)));
          }
          long pinned = process.count(ModelCounter.PINNED_BYTES);
          estimate += lanes.stream().mapToLong(lane -> lane.shape.lockedBytes()).sum();
          estimate +=
              (rails.budget().maxReceiveBuffers() - rails.budget().receiveBuffers())
                  * (long) FrameLayout.BUFFER_BYTES;
          lanes.forEach(Lane::close);
          System.out.println(
              "COUNT MiB pinned: "
                  + (pinned >> 20)
                  + ", or with mlx5's longer work requests "
                  + (estimate >> 20));
          assertThat(pinned).isLessThanOrEqualTo(estimate);
          assertThat(estimate).isLessThanOrEqualTo(128 << 20);
          for (Rail rail : rails.all()) {
            assertThat(lanes.stream().filter(lane -> lane.rail == rail).count())
                .isGreaterThan(4095 / 8);
          }
        });
  }

  @Test
  void theRanksOfAPodShareTheQueuePairsAndAnEndedLinkMakesRoom() {
    fabric.node(0).card(3).limitQueuePairs(40);
    withRails(
        rails -> {
          ConnectionBudget budget = new ConnectionBudget(rails, 100, 4);
          assertThat(List.of(budget.reserve(), budget.reserve(), budget.reserve()))
              .containsExactly(LinkSize.FULL, LinkSize.FULL, LinkSize.DATAGRAM);
          budget.exchange(LinkSize.FULL, LinkSize.DATAGRAM);
          assertThat(budget.reserve()).isEqualTo(LinkSize.FULL);
        });
  }

  private void withRails(Consumer<Rails> body) {
    process.run(
        () -> {
          try (Rails rails = Rails.open(new Registry(Map.of()), new NothingArrives())) {
            body.accept(rails);
          }
        });
  }

  private static final class NothingArrives implements ReceiveHandler {
    @Override
    public void onFrame(long address, int bytes) {
      throw new AssertionError("a frame");
    }

    @Override
    public void onDatagram(long address, int bytes) {
      throw new AssertionError("a datagram");
    }
  }
}
