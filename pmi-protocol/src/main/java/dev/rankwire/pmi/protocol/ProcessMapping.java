package dev.rankwire.pmi.protocol;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * PMI's {@code PMI_process_mapping}, which says which ranks share a node: {@code
 * (vector,(FIRST,NODES,RANKS_EACH),...)}, whose blocks repeat until every rank has a node.
 */
public final class ProcessMapping {
  public static final String KEY = "PMI_process_mapping";

  private static final String OPEN = "(vector,(";
  private static final String CLOSE = "))";

  private ProcessMapping() {}

  public static String of(JobShape shape) {
    return OPEN + "0," + shape.pods() + "," + shape.ranksPerPod() + CLOSE;
  }

  /** For ranks that are in these pods. Nodes are numbered as they first appear. */
  public static String of(List<Integer> pods) {
    Map<Integer, Integer> nodes = new HashMap<>();
    List<int[]> blocks = new ArrayList<>();
    for (int start = 0, end = 0; start < pods.size(); start = end) {
      while (end < pods.size() && pods.get(end).equals(pods.get(start))) {
        end++;
      }
      int node = nodes.computeIfAbsent(pods.get(start), _ -> nodes.size());
      int[] last = blocks.isEmpty() ? null : blocks.getLast();
      if (last != null && last[0] + last[1] == node && last[2] == end - start) {
        last[1]++;
      } else {
        blocks.add(new int[] {node, 1, end - start});
      }
    }
    return blocks.stream()
        .map(block -> block[0] + "," + block[1] + "," + block[2])
        .collect(Collectors.joining("),(", OPEN, CLOSE));
  }

  /** The node of each of {@code size} ranks. */
  public static int[] parse(String mapping, int size) {
    int[] blocks = numbersOf(mapping);
    int[] nodes = new int[size];
    int rank = 0;
    for (int block = 0; rank < size; block = (block + 3) % blocks.length) {
      int ranksEach = blocks[block + 2];
      long ranksInBlock = (long) blocks[block + 1] * ranksEach;
      for (int i = 0; i < ranksInBlock && rank < size; i++) {
        nodes[rank++] = blocks[block] + i / ranksEach;
      }
    }
    return nodes;
  }

  private static int[] numbersOf(String mapping) {
    if (!mapping.startsWith(OPEN) || !mapping.endsWith(CLOSE)) {
      throw malformed(mapping);
    }
    String inner = mapping.substring(OPEN.length(), mapping.length() - CLOSE.length());
    String[] words = inner.replace("),(", ",").split(",", -1);
    int[] numbers = new int[words.length];
    for (int i = 0; i < words.length; i++) {
      try {
        numbers[i] = Integer.parseInt(words[i]);
      } catch (NumberFormatException e) {
        throw malformed(mapping);
      }
      if (words.length % 3 != 0 || numbers[i] < (i % 3 == 0 ? 0 : 1)) {
        throw malformed(mapping);
      }
    }
    return numbers;
  }

  private static ProtocolException malformed(String mapping) {
    return new ProtocolException(KEY + " is malformed: " + Text.oneLine(mapping, 80));
  }
}
