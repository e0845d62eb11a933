package dev.rankwire.runtime.topology;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Chooses a grid's dimensions so that the largest and the smallest differ as little as possible. Of
 * several such grids it takes the one whose smallest dimensions are largest.
 */
public final class BalancedDimensions {
  private final int[] divisors;
  private final int[] trial;
  private int[] best = {};

  private BalancedDimensions(int product, int count) {
    divisors =
        IntStream.rangeClosed(1, (int) Math.sqrt(product))
            .filter(divisor -> product % divisor == 0)
            .flatMap(divisor -> IntStream.of(divisor, product / divisor))
            .distinct()
            .sorted()
            .toArray();
    trial = new int[count];
  }

  /** Replaces the zeros in {@code dims}, largest first, so that the grid has {@code ranks}. */
  public static void fill(int ranks, int[] dims) {
    int rest = ranks;
    int open = 0;
    for (int dim : dims) {
      if (dim == 0) {
        open++;
      } else {
        rest = dim > 0 && rest % dim == 0 ? rest / dim : 0;
      }
    }
    if (rest < 1 || (open == 0 && rest != 1)) {
      throw new MpiFailure(
          ErrorClass.DIMS,
          "no grid of " + ranks + " ranks has the dimensions " + Arrays.toString(dims));
    }
    BalancedDimensions search = new BalancedDimensions(rest, open);
    search.extend(0, rest, rest);
    int next = 0;
    for (int i = 0; i < dims.length; i++) {
      if (dims[i] == 0) {
        dims[i] = search.best[next++];
      }
    }
  }

  /** Tries every descending way to factor {@code rest} into the places from {@code place} on. */
  private void extend(int place, int rest, int ceiling) {
    if (rest == 1) {
      Arrays.fill(trial, place, trial.length, 1);
      if (best.length == 0 || isBetter(trial, best)) {
        best = trial.clone();
      }
      return;
    }
    for (int factor : divisors) {
      if (factor > ceiling || place == trial.length) {
        return;
      }
      if (rest % factor == 0 && Math.pow(factor, trial.length - place) >= rest) {
        trial[place] = factor;
        if (mayMatchBest(place, rest / factor)) {
          extend(place + 1, rest / factor, factor);
        }
      }
    }
  }

  /** Whether the places after {@code place} can all be large enough for the best spread so far. */
  private boolean mayMatchBest(int place, int rest) {
    int least = best.length == 0 ? 1 : Math.max(1, trial[0] - spread(best));
    return trial[place] >= least && Math.pow(least, trial.length - place - 1) <= rest;
  }

  private static boolean isBetter(int[] one, int[] other) {
    int order = Integer.compare(spread(other), spread(one));
    for (int i = one.length - 1; order == 0 && i >= 0; i--) {
      order = Integer.compare(one[i], other[i]);
    }
    return order > 0;
  }

  private static int spread(int[] descending) {
    return descending[0] - descending[descending.length - 1];
  }
}
