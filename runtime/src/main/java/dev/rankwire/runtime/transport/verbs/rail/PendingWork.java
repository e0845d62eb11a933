package dev.rankwire.runtime.transport.verbs.rail;

/** Something that a work request holds until the device has finished with it. */
public interface PendingWork {
  /** Called once. A request that did not succeed belongs to a link that has failed. */
  void onRetired(boolean succeeded);
}
