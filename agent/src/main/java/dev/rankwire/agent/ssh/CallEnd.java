package dev.rankwire.agent.ssh;

import dev.rankwire.pmi.protocol.LinkMessage.Call;

/** One pod's end of a call. */
sealed interface CallEnd permits OutgoingCall, IncomingCall {
  void accept(Call message);

  /** Nothing more will come from the other end. */
  void cutOff();
}
