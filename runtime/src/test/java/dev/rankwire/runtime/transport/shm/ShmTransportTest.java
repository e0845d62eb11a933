package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportContract;

class ShmTransportTest extends TransportContract {
  @Override
  protected Transport open(TransportContext context) {
    return ShmTransport.forOwnGroup(context);
  }
}
