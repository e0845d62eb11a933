package dev.rankwire.runtime.transport.verbs.rail;

/** Takes what arrives on any rail. The bytes stay at their address until the call returns. */
public interface ReceiveHandler {
  void onFrame(long address, int bytes);

  void onDatagram(long address, int bytes);
}
