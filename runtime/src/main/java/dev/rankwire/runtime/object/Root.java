package dev.rankwire.runtime.object;

/**
 * The root of a collective, as one rank sees it.
 *
 * @param argument what the program passed, which has been checked
 * @param isMe whether this rank is the root
 */
public record Root(int argument, boolean isMe) {
  /**
   * Whether this rank has an object of its own, as the root's group of an intercommunicator has
   * not.
   */
  boolean hasBlock() {
    return argument >= 0;
  }
}
