package dev.rankwire.agent.ssh;

import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The end of a call at which the command runs. As under sshd, it lasts until the command has exited
 * and both its streams have ended.
 */
final class IncomingCall implements CallEnd {
  /** More than Linux lets the stand-in be started with. */
  private static final int MAX_WORDS_BYTES = 8 * 1024 * 1024;

  private final CallChannel wire;
  private final Calls.Pod pod;
  private final Children children;
  private final Runnable onEnd;
  private final StringBuilder words = new StringBuilder();
  private final Descriptor.Pair inputPipe = Descriptor.pipe();
  private final StreamReceiver input;
  private final StreamSender output;
  private final StreamSender errors;
  private @Nullable Child child;
  private @Nullable Integer status;
  private int openStreams = 2;
  private boolean ended;

  IncomingCall(CallChannel wire, Calls.Pod pod, Children children, Runnable onEnd) {
    this.wire = wire;
    this.pod = pod;
    this.children = children;
    this.onEnd = onEnd;
    input = new StreamReceiver(wire, CallChannel.INPUT, inputPipe.second());
    output = new StreamSender(wire, CallChannel.OUTPUT);
    errors = new StreamSender(wire, CallChannel.ERRORS);
  }

  @Override
  public void accept(Call message) {
    StreamSender sender = message.number() == CallChannel.OUTPUT ? output : errors;
    switch (message.verb()) {
      case WORDS -> addWords(message.bytes());
      case RUN_IN_SHELL, RUN_DIRECTLY -> {
        Command command =
            pod.commandFor(
                Calls.split(words.toString()),
                message.verb() == CallVerb.RUN_DIRECTLY,
                wire.peer());
        pod.whenSetUp(() -> run(command));
      }
      case DATA -> feed(message.bytes());
      case TAKEN -> sender.taken();
      case UNREAD -> sender.stop();
      case SIGNAL ->
          Arrays.stream(Signal.values())
              .filter(signal -> signal.name().equals(message.bytes()))
              .forEach(this::signal);
      case HANG_UP -> hangUp();
      case EXIT -> throw new ProtocolException("a caller has no exit status to tell");
    }
  }

  /** The command has a grace period ahead, in which its output must not hold it up. */
  @Override
  public void cutOff() {
    input.end();
    output.discard();
    errors.discard();
  }

  /** A command that is still waiting to start takes any signal as its end. */
  void signal(Signal signal) {
    if (child != null) {
      child.signal(signal);
    } else if (signal != Signal.STOP && signal != Signal.CONT) {
      end(signal.exitStatus());
    }
  }

  private void addWords(String bytes) {
    if (words.append(bytes).length() > MAX_WORDS_BYTES) {
      throw new ProtocolException("a command has at most " + MAX_WORDS_BYTES + " bytes");
    }
  }

  private void feed(String bytes) {
    if (bytes.isEmpty()) {
      input.end();
    } else {
      input.write(bytes);
    }
  }

  private void run(Command command) {
    if (ended) {
      return;
    }
    try {
      Child started =
          children.spawn(
              command, inputPipe.first(), exit -> wire.loop().post(() -> exited(exit.status())));
      child = started;
      inputPipe.first().close();
      output.start(started.output(), this::streamEnded);
      errors.start(started.errors(), this::streamEnded);
    } catch (SpawnException e) {
      String line = RawText.of("ssh: " + e.getMessage());
      wire.send(
          CallVerb.DATA,
          CallChannel.ERRORS,
          line.substring(0, Math.min(line.length(), CallChannel.PIECE_BYTES - 1)) + "\n");
      end(e.status());
    }
  }

  /** The stand-in passes on the signals that it can catch, so this is how SIGKILL arrives. */
  private void hangUp() {
    if (status == null) {
      signal(Signal.KILL);
    }
    output.stop();
    errors.stop();
    end(Signal.KILL.exitStatus());
  }

  private void exited(int exitStatus) {
    status = exitStatus;
    endIfAllSaid();
  }

  private void streamEnded() {
    openStreams--;
    endIfAllSaid();
  }

  private void endIfAllSaid() {
    if (status != null && openStreams == 0) {
      end(status);
    }
  }

  private void end(int exitStatus) {
    if (!ended) {
      ended = true;
      if (child == null) {
        inputPipe.first().close();
      }
      input.end();
      wire.send(CallVerb.EXIT, exitStatus);
      onEnd.run();
    }
  }
}
