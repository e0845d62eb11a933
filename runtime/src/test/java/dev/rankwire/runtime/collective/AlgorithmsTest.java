package dev.rankwire.runtime.collective;

import static dev.rankwire.runtime.collective.Thresholds.kindWithRules;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.reduction.SerialModel;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random cases of every collective and algorithm against a serial model. */
class AlgorithmsTest {
  /** Another seed gives other cases: {@code -Drankwire.seed=N}. */
  static final long SEED = Long.getLong("rankwire.seed", 0);

  private final List<Consumer<Rank>> script = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void everyAlgorithmForcedInTurn(int size) {
    Random random = new Random(SEED * 100 + size);
    for (CollectiveKind kind : CollectiveKind.values()) {
      for (Algorithm algorithm : algorithms(kind)) {
        for (int layout = 0; layout < 3; layout++) {
          // The stages of a composite algorithm get random algorithms of their own.
          String forced = anyAlgorithms(random) + "," + choice(kind, algorithm);
          int[] pods = anyPods(size, random);
          List<CollectiveCase> cases =
              Stream.generate(() -> CollectiveCase.any(kind, size, 0, random)).limit(3).toList();
          script.add(
              rank -> {
                TestRank testRank =
                    TestRank.intra(rank, pods, new AlgorithmSelection(forced, false));
                withContext(forced, pods, () -> cases.forEach(testRank::runBlocking));
              });
        }
      }
    }
    run(size);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void manyOutstandingFinishInAnyOrder(int size) {
    Random random = new Random(SEED * 100 + size + 10);
    for (boolean checking : new boolean[] {false, true}) {
      int[] pods = anyPods(size, random);
      List<CollectiveCase> cases = oneOfEach(size, 0, random);
      script.add(
          rank ->
              inEveryForm(TestRank.intra(rank, pods, new AlgorithmSelection("", checking)), cases));
    }
    run(size);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5, 9})
  void onIntercommunicators(int size) {
    Random random = new Random(SEED * 100 + size + 20);
    for (int repeat = 0; repeat < 4; repeat++) {
      int split = random.nextInt(1, size);
      int[] pods = anyPods(size, random);
      AlgorithmSelection selection = new AlgorithmSelection(anyAlgorithms(random), repeat == 0);
      List<CollectiveCase> cases = oneOfEach(size, split, random);
      script.add(rank -> inEveryForm(TestRank.inter(rank, pods, split, selection), cases));
    }
    run(size);
  }

  @Test
  void longVectorsRunInSegments() {
    Random random = new Random(SEED);
    SampleData sums = SampleData.of(new SerialModel(Operator.SUM, Operand.DOUBLE));
    for (CollectiveKind kind :
        List.of(
            CollectiveKind.REDUCE,
            CollectiveKind.ALLREDUCE,
            CollectiveKind.SCAN,
            CollectiveKind.EXSCAN)) {
      for (SampleData sample : List.of(sums, SampleData.matrices(), SampleData.exactSum())) {
        int items = sample.reduction().isExactSum() ? 2500 : 1_800_001 / sample.unit();
        CollectiveCase testCase = new CollectiveCase(kind, 3, 0, sample, items, random);
        int[] pods = anyPods(3, random);
        script.add(
            rank ->
                TestRank.intra(rank, pods, new AlgorithmSelection("", false))
                    .runBlocking(testCase));
      }
    }
    run(3);
  }

  @Test
  void everyRankGetsTheSameBitsFromAnInexactSum() {
    int size = 7;
    List<double[][]> results = new ArrayList<>();
    for (Algorithm algorithm : algorithms(CollectiveKind.ALLREDUCE)) {
      double[][] sums = new double[size][500];
      results.add(sums);
      AlgorithmSelection selection =
          new AlgorithmSelection(choice(CollectiveKind.ALLREDUCE, algorithm), false);
      script.add(
          rank -> {
            TestRank testRank = TestRank.intra(rank, new int[] {0, 1, 0, 2, 1, 0, 0}, selection);
            Region addends = Region.of(new Random(testRank.worldRank()).doubles(500).toArray());
            Reduction sum = Reduction.of(Operator.SUM, Operand.DOUBLE);
            testRank.run(
                testRank
                    .collectives()
                    .allreduce(addends, Region.of(sums[testRank.worldRank()]), sum));
          });
    }
    run(size);

    for (double[][] sums : results) {
      assertThat(Arrays.asList(sums)).allMatch(sum -> Arrays.equals(sum, sums[0]));
    }
    // The two doubling algorithms add in the same order, and shared memory keeps that of two-level.
    // The rest differ, so forcing took effect.
    assertThat(results.stream().map(sums -> Arrays.toString(sums[0])).distinct())
        .hasSize(results.size() - 2);
  }

  private void run(int size) {
    ThreadJob.inPods(anyPods(size, new Random(SEED + script.size() + size)))
        .run(rank -> script.forEach(step -> step.accept(rank)));
  }

  private static void inEveryForm(TestRank testRank, List<CollectiveCase> cases) {
    testRank.runTogether(cases);
    testRank.runPersistently(cases);
    // This time the pooled schedules still hold the right plans.
    for (CollectiveCase testCase : cases) {
      testCase.part(testRank.worldRank()).refill();
      testRank.runBlocking(testCase);
    }
  }

  private static void withContext(String forced, int[] pods, Runnable step) {
    try {
      step.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("with " + forced + " in pods " + Arrays.toString(pods), e);
    }
  }

  private static List<CollectiveCase> oneOfEach(int size, int split, Random random) {
    List<CollectiveKind> intraOnly =
        List.of(CollectiveKind.SCAN, CollectiveKind.EXSCAN, CollectiveKind.NEIGHBOUR_EXCHANGE);
    return Stream.of(CollectiveKind.values())
        .filter(kind -> split == 0 || !intraOnly.contains(kind))
        .map(kind -> CollectiveCase.any(kind, size, split, random))
        .toList();
  }

  /** Pods of uneven sizes, either runs of ranks or interleaved. */
  private static int[] anyPods(int size, Random random) {
    int[] pods = random.ints(size, 0, random.nextInt(2, 5)).toArray();
    if (random.nextInt(3) > 0) {
      Arrays.sort(pods);
    }
    return pods;
  }

  private static List<Algorithm> algorithms(CollectiveKind kind) {
    return AlgorithmSelection.rules(kindWithRules(kind)).stream()
        .map(AlgorithmSelection.Rule::algorithm)
        .distinct()
        .toList();
  }

  private static String choice(CollectiveKind kind, Algorithm algorithm) {
    return kindWithRules(kind).label() + ":" + algorithm.label();
  }

  private static String anyAlgorithms(Random random) {
    return Stream.of(CollectiveKind.values())
        .map(kind -> choice(kind, algorithms(kind).get(random.nextInt(algorithms(kind).size()))))
        .collect(Collectors.joining(","));
  }
}
