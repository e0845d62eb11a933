package dev.rankwire.agent.inspect;

import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Foreground;
import dev.rankwire.agent.rank.DebuggerFlag;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.RankProfile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a command with a rank's folder and variables, and returns its exit status. */
final class BesideRank {
  private BesideRank() {}

  static int onTerminal(RankProcess rank, String terminalType, List<String> words) {
    Command command = commandOf(rank, words);
    command.environment().put("TERM", terminalType);
    return Foreground.start(command, Descriptor.STANDARD_INPUT).await();
  }

  /** Standard input comes in {@link Chunks}. */
  static int onPipes(RankProcess rank, List<String> words) throws IOException {
    Descriptor.Pair pipe = Descriptor.pipe();
    Foreground child = Foreground.start(commandOf(rank, words), pipe.first());
    // Opened only now, since a child inherits what the JDK opens, and would never see the end.
    OutputStream input = new FileOutputStream("/proc/self/fd/" + pipe.second().number());
    pipe.first().close();
    pipe.second().close();
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try (input) {
                Chunks.decode(System.in, input);
              } catch (IOException e) {
                // The command has stopped reading, or the user has gone.
              }
            });
    return child.await();
  }

  private static Command commandOf(RankProcess rank, List<String> words) {
    Map<String, String> environment = new LinkedHashMap<>(rank.environment());
    // These name the rank's own sockets, and would make a new JVM act as the rank's does.
    environment.remove(RankEnvironment.PMI_FD);
    environment.remove(RankEnvironment.CONTROL_FD);
    environment.keySet().removeIf(name -> name.startsWith("PMIX_"));
    environment.remove(RankProfile.VARIABLE);
    DebuggerFlag.removeFrom(environment);
    long pid = rank.program().pid();
    environment.put(RankProcess.PID_VARIABLE, Long.toString(pid));
    return new Command(words, environment, "/proc/" + pid + "/cwd");
  }
}
