package dev.rankwire.agent.ssh;

import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import dev.rankwire.pmi.protocol.ProtocolException;

/** The end of a call at which the stand-in runs. It lasts until the stand-in has gone. */
final class OutgoingCall implements CallEnd {
  /** The script says this once it catches signals, and no command starts before. */
  private static final String READY = "ready";

  private static final int NO_CONNECTION_STATUS = 255;

  private final CallChannel wire;
  private final SshClient standIn;
  private final StreamSender input;
  private final StreamReceiver output;
  private final StreamReceiver errors;

  OutgoingCall(CallChannel wire, SshClient standIn) {
    this.wire = wire;
    this.standIn = standIn;
    input = new StreamSender(wire, CallChannel.INPUT);
    output = new StreamReceiver(wire, CallChannel.OUTPUT, standIn.output());
    errors = new StreamReceiver(wire, CallChannel.ERRORS, standIn.errors());
  }

  void start(SshCommandLine line, Runnable onEnd) {
    String words = Calls.join(line.words());
    // Even with no words, since calls must open in the order of their ids.
    for (int sent = 0; sent <= words.length(); sent += CallChannel.PIECE_BYTES) {
      int end = Math.min(words.length(), sent + CallChannel.PIECE_BYTES);
      wire.send(CallVerb.WORDS, 0, words.substring(sent, end));
    }
    CallVerb run = line.direct() ? CallVerb.RUN_DIRECTLY : CallVerb.RUN_IN_SHELL;
    standIn.answer(line.input().answer);
    input.start(standIn.input(), () -> wire.send(CallVerb.DATA, CallChannel.INPUT));
    PipeLines.listen(
        standIn.signals(),
        wire.loop(),
        word -> wire.send(word.equals(READY) ? run : CallVerb.SIGNAL, 0, word),
        () -> {
          wire.send(CallVerb.HANG_UP, 0);
          endStreams();
          standIn.forget();
          onEnd.run();
        });
  }

  @Override
  public void accept(Call message) {
    switch (message.verb()) {
      case DATA ->
          (message.number() == CallChannel.OUTPUT ? output : errors).write(message.bytes());
      case TAKEN -> input.taken();
      case UNREAD -> input.stop();
      case EXIT -> finish(message.number());
      default -> throw new ProtocolException("a caller cannot be told " + message.verb());
    }
  }

  @Override
  public void cutOff() {
    errors.write("ssh: lost the link to pod " + wire.peer() + "\n");
    finish(NO_CONNECTION_STATUS);
  }

  private void finish(int status) {
    // The script reads this once its output has ended, and must not have to wait then.
    standIn.answer(Integer.toString(status));
    endStreams();
  }

  private void endStreams() {
    input.stop();
    output.end();
    errors.end();
  }
}
