package dev.rankwire.runtime.collective.plan;

/**
 * Adds a whole collective over a team to a plan, by the algorithm that is selected for it. An
 * algorithm that is made of other collectives, such as a two-level one, calls this for each. When
 * {@code in} is the place where the rank's own data ends up, the collective is in place.
 */
public interface Planner {
  Plan plan();

  void barrier(Team team);

  /** The first half of a barrier inside a pod: it ends on member 0 once all have reached it. */
  void fanIn(Team pod);

  /** The second half: it ends on the others once member 0 has reached it. */
  void fanOut(Team pod);

  void broadcast(Team team, long buffer, long bytes, int root);

  /** Only the root's {@code out} is used. */
  void reduce(Team team, long in, long out, long bytes, int root);

  void allreduce(Team team, long in, long out, long bytes);

  void scan(Team team, long in, long out, long bytes);

  /** A scan whose results move up by one member. The first member's {@code out} is left alone. */
  void exscan(Team team, long in, long out, long bytes);

  /** The blocks lie back to back, and {@code out} is apart from them. */
  void reduceScatter(Team team, Blocks in, long out);

  /** Only the root's {@code out} is used, and {@code bytes} are those of one block. */
  void gather(Team team, long in, long out, long bytes, int root);

  /** Only the root's {@code in} is used, and {@code bytes} are those of one block. */
  void scatter(Team team, long in, long out, long bytes, int root);

  /** Only the root's {@code out} is used. */
  void gatherv(Team team, long in, long bytes, Blocks out, int root);

  /** Only the root's {@code in} is used. */
  void scatterv(Team team, Blocks in, long out, long bytes, int root);

  /** {@code bytes} are those of one block. */
  void allgather(Team team, long in, long out, long bytes);

  /** The blocks may differ in size. */
  void allgather(Team team, long in, Blocks out);

  /** {@code bytes} are those of one block. */
  void alltoall(Team team, long in, long out, long bytes);

  void alltoallv(Team team, Blocks in, Blocks out);
}
