package dev.rankwire.agent.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Collection;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One pod's part in fences. Each pod puts its data, waits for the others, and reads theirs. */
final class Fences {
  /**
   * Every pod reading every other's data grows with the square of their number. Among more pods
   * than this, ranks instead look up the peers that they talk to, when they first do.
   */
  static final int MAX_COLLECTING_PODS = 16;

  /** Context ids count down from here, well clear of those that an MPI library picks itself. */
  private static final long FIRST_CONTEXT = 0xffff_ffffL;

  /** Hears that a fence is complete. */
  interface Completion {
    void accept(long context, String data);
  }

  private final LongValues values;
  private final int pod;
  private final int jobPods;

  /** How many fences there have been among the same ranks, by their signature. */
  private final Map<String, Integer> counts = new HashMap<>();

  private long contexts;

  Fences(LongValues values, int pod, int jobPods) {
    this.values = values;
    this.pod = pod;
    this.jobPods = jobPods;
  }

  /**
   * @param pods those that take part, in order
   * @param barrier enters a barrier of just those pods, or is null if they have none
   */
  void enter(
      Fence fence, List<Integer> pods, @Nullable Consumer<Runnable> barrier, Completion done) {
    if (pods.size() == 1) {
      done.accept(newContext(), fence.data());
      return;
    }
    String signature = signatureOf(fence);
    String name = signature + "." + counts.merge(signature, 1, Integer::sum);
    boolean collects =
        fence.collection() == Collection.REQUIRED
            || (fence.collection() == Collection.OPTIONAL && pods.size() <= MAX_COLLECTING_PODS);
    if (collects || barrier == null) {
      values.put(name + "/" + pod, collects ? fence.data() : "");
    }
    LongConsumer finish =
        context -> {
          if (collects) {
            values.awaitAll(keysOf(name, pods), all -> done.accept(context, String.join("", all)));
          } else {
            done.accept(context, "");
          }
        };
    if (barrier != null) {
      barrier.accept(() -> finish.accept(0));
    } else if (pod == pods.getFirst()) {
      values.awaitAll(keysOf(name, pods), _ -> release(name, finish));
    } else {
      values.await(name, context -> finish.accept(Long.parseLong(context)));
    }
  }

  private void release(String name, LongConsumer finish) {
    long context = newContext();
    values.put(name, Long.toString(context));
    finish.accept(context);
  }

  private long newContext() {
    return FIRST_CONTEXT - (contexts++ * jobPods + pod);
  }

  private static List<String> keysOf(String name, List<Integer> pods) {
    List<String> keys = new ArrayList<>();
    pods.forEach(each -> keys.add(name + "/" + each));
    return keys;
  }

  /** The 64-bit FNV-1a hash of the name and the ranks, in whatever order a rank has listed them. */
  private static String signatureOf(Fence fence) {
    TreeSet<String> ranks = new TreeSet<>();
    for (Proc proc : fence.procs()) {
      ranks.add(proc.group() + "." + proc.rank());
    }
    String text = fence.name() + ranks;
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return "fence/" + Long.toHexString(hash);
  }
}
