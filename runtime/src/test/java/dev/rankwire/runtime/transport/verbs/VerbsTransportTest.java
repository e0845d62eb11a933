package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportContract;
import org.junit.jupiter.api.Tag;

@Tag("softroce")
class VerbsTransportTest extends TransportContract {
  @Override
  protected Transport open(TransportContext context) {
    return VerbsTransport.forOwnGroup(context);
  }

  @Override
  protected int manyFrames() {
    return 400;
  }
}
