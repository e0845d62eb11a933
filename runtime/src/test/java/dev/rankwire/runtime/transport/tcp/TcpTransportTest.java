package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportContract;

class TcpTransportTest extends TransportContract {
  @Override
  protected Transport open(TransportContext context) {
    return new TcpTransport(context);
  }
}
