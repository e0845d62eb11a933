package dev.rankwire.agent.ssh;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One pod's open calls, in both directions. It lives on the event loop. */
public final class Calls {
  /** As the stand-in's first word, has the command run with no shell. For Rankwire's own use. */
  public static final String DIRECT_OPTION = "--rankwire-direct";

  private static final int MAX_REFUSAL_LENGTH = 500;

  /** What calls need to know of the pod. */
  public interface Pod {
    /** Throws {@link IllegalArgumentException} unless that names a pod of this attempt. */
    int podNamed(String host);

    Command commandFor(List<String> words, boolean direct, int caller);

    /** Runs the action once the pod is ready for commands, which may be now. */
    void whenSetUp(Runnable action);

    void callEnded();
  }

  /** The id is the one in the messages that arrive. */
  private record Key(int peer, int id) {}

  private final int index;
  private final Pod pod;
  private final EventLoop loop;
  private final Link link;
  private final Children children;
  private final Map<Key, CallEnd> open = new HashMap<>();
  private final Map<Integer, Integer> lastIdFrom = new HashMap<>();
  private int lastId;
  private int lost = -1;

  public Calls(int index, Pod pod, EventLoop loop, Link link, Children children) {
    this.index = index;
    this.pod = pod;
    this.loop = loop;
    this.link = link;
    this.children = children;
  }

  /** Serves the stand-in whose files' names start with this path. */
  public void place(Path files) {
    SshClient standIn;
    try {
      standIn = SshClient.meet(files);
    } catch (IOException goneAlready) {
      return;
    }
    try {
      SshCommandLine line = SshCommandLine.parse(standIn.arguments());
      Key key = new Key(pod.podNamed(line.host()), - ++lastId);
      OutgoingCall call = new OutgoingCall(wireOf(key), standIn);
      open.put(key, call);
      call.start(line, () -> ended(key));
      if (isLost(key.peer())) {
        call.cutOff();
      }
    } catch (IllegalArgumentException e) {
      standIn.answer(Text.oneLine(String.valueOf(e.getMessage()), MAX_REFUSAL_LENGTH));
      List.of(standIn.input(), standIn.output(), standIn.errors()).forEach(Descriptor::close);
      PipeLines.listen(standIn.signals(), loop, _ -> {}, standIn::forget);
    }
  }

  /**
   * Each caller's ids rise, which tells a new call from the last messages of one that has ended.
   */
  public void accept(Call message) {
    Key key = new Key(message.from(), message.id());
    if (key.id() > lastIdFrom.getOrDefault(key.peer(), 0)) {
      lastIdFrom.put(key.peer(), key.id());
      open.put(key, new IncomingCall(wireOf(key), pod, children, () -> ended(key)));
    }
    CallEnd end = open.get(key);
    if (end != null) {
      end.accept(message);
    }
  }

  /** Ends the wait for a pod that is lost. Without pod 0, no other can be reached either. */
  public void lose(int peer) {
    lost = peer;
    open.forEach(
        (key, end) -> {
          if (isLost(key.peer())) {
            end.cutOff();
          }
        });
  }

  public boolean anyOpen() {
    return !open.isEmpty();
  }

  /** Signals the commands that run here for others. */
  public void signal(Signal signal) {
    for (CallEnd end : List.copyOf(open.values())) {
      if (end instanceof IncomingCall call) {
        call.signal(signal);
      }
    }
  }

  static String join(List<String> words) {
    return words.isEmpty() ? "" : String.join("\0", words) + "\0";
  }

  static List<String> split(String joined) {
    List<String> words = List.of(joined.split("\0", -1));
    return words.subList(0, words.size() - 1);
  }

  private boolean isLost(int peer) {
    return lost == 0 || lost == peer;
  }

  private CallChannel wireOf(Key key) {
    return new CallChannel(loop, link, index, key.peer(), -key.id());
  }

  private void ended(Key key) {
    open.remove(key);
    pod.callEnded();
  }
}
