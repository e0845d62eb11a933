package dev.rankwire.runtime.transport.verbs;

/** Takes what arrives on any rail. The bytes stay at their address until the call returns. */
interface Inbox {
  void onFrame(long address, int bytes);

  void onDatagram(long address, int bytes);
}
