package dev.rankwire.capi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotsTest {
  private final Slots<String> slots = new Slots<>();

  private void addAndRemove(String prefix) {
    for (int count = 1; count < 3_000; count += 97) {
      List<String> names = IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
      List<Integer> numbers = names.stream().map(slots::add).toList();
      assertThat(numbers).map(slots::get).isEqualTo(names);
      numbers.forEach(slots::remove);
    }
  }

  @Test
  void threadsNeverShareANumberWhileTheTableGrows() {
    CompletableFuture<Void> other = CompletableFuture.runAsync(() -> addAndRemove("other"));
    addAndRemove("creator");
    other.join();
  }

  @Test
  void numbersThatOneThreadTakesAndAnotherFreesAreReused() {
    for (int round = 0; round < 20; round++) {
      List<Integer> numbers =
          CompletableFuture.supplyAsync(
                  () -> IntStream.range(0, 500).mapToObj(_ -> slots.add("request")).toList())
              .join();
      assertThat(numbers).allMatch(number -> number < 1_000);
      numbers.forEach(slots::remove);
    }
  }
}
