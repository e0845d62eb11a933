package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The algorithms that the table selects give the serial model's results, wherever it changes. */
class AlgorithmSelectionTest {
  @ParameterizedTest
  @MethodSource("dev.rankwire.runtime.collective.Thresholds#teamSizes")
  void onBothSidesOfEveryThreshold(int size) {
    Random random = new Random(AlgorithmsTest.SEED * 100 + size + 30);
    SampleData bytes = SampleData.byteSums();
    List<Consumer<Rank>> script = new ArrayList<>();
    for (int[] pods : Thresholds.layouts(size)) {
      List<CollectiveCase> cases = new ArrayList<>();
      for (CollectiveKind kind : Thresholds.kindsThatChangeAt(size)) {
        cases.add(new CollectiveCase(kind, size, 0, SampleData.matrices(), 2, random));
        for (int count : Thresholds.counts(kind, size).toArray()) {
          cases.add(new CollectiveCase(kind, size, 0, bytes, count, random));
          cases.add(new CollectiveCase(kind, size, 0, bytes, count + 1, random));
        }
      }
      script.add(
          rank -> TestRank.intra(rank, pods, new AlgorithmSelection("", false)).runTogether(cases));
    }
    ThreadJob.of(size).run(rank -> script.forEach(step -> step.accept(rank)));
  }
}
