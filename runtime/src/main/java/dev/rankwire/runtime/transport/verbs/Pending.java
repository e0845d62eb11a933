package dev.rankwire.runtime.transport.verbs;

/** Something that a work request holds until the device has finished with it. */
interface Pending {
  /** Called once. A request that did not succeed belongs to a link that has failed. */
  void onRetired(boolean succeeded);
}
