package dev.rankwire.runtime.collective.shared;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One member's neighbours in a tree that enters each socket, NUMA node and last-level cache by one
 * edge. The head of such a group is the root if that lies in it, and otherwise its first member.
 */
final class LocalityTree {
  /** A head serves at most so many groups of one level, its own included. */
  private static final int RADIX = 8;

  private final List<Locality> localities;
  private final int me;
  private final List<Integer> parent = new ArrayList<>();
  private final List<Integer> children = new ArrayList<>();

  LocalityTree(List<Locality> localities, int me, int root) {
    this.localities = localities;
    this.me = me;
    List<Integer> everyone = new ArrayList<>();
    for (int member = 0; member < localities.size(); member++) {
      everyone.add(member);
    }
    link(everyone, root, 0);
  }

  /** Empty at the root. */
  int[] parent() {
    return parent.stream().mapToInt(Integer::intValue).toArray();
  }

  int[] children() {
    return children.stream().mapToInt(Integer::intValue).toArray();
  }

  private void link(List<Integer> members, int head, int level) {
    if (members.size() == 1) {
      return;
    }
    List<List<Integer>> groups = groupsAt(level, members);
    boolean bundled = groups.size() > RADIX;
    for (List<Integer> group : bundled ? bundles(groups) : groups) {
      int groupHead = group.contains(head) ? head : group.getFirst();
      if (groupHead != head && me == head) {
        children.add(groupHead);
      } else if (groupHead != head && me == groupHead) {
        parent.add(head);
      }
      if (group.contains(me)) {
        link(group, groupHead, bundled ? level : level + 1);
      }
    }
  }

  /** Below the last level, each member is a group. */
  private List<List<Integer>> groupsAt(int level, List<Integer> members) {
    Map<Integer, List<Integer>> groups = new LinkedHashMap<>();
    for (int member : members) {
      int key = level < Locality.LEVELS ? localities.get(member).at(level) : member;
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(member);
    }
    return List.copyOf(groups.values());
  }

  /** Joins neighbouring groups, so that at most {@link #RADIX} remain. */
  private static List<List<Integer>> bundles(List<List<Integer>> groups) {
    int each = RADIX;
    while (each * RADIX < groups.size()) {
      each *= RADIX;
    }
    List<List<Integer>> bundles = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      if (i % each == 0) {
        bundles.add(new ArrayList<>());
      }
      bundles.getLast().addAll(groups.get(i));
    }
    return bundles;
  }
}
