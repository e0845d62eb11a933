package dev.rankwire.agent.process;

import dev.rankwire.os.Errno;
import dev.rankwire.os.Processes;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The agent's own process. */
public final class OwnProcess {
  private OwnProcess() {}

  /**
   * The first call into the C library takes 40 ms to link, which another core can spend while the
   * agent reads its settings.
   */
  public static void linkAhead() {
    // A lambda would first take 3 ms to link itself.
    Thread linker =
        new Thread("linker") {
          @Override
          public void run() {
            var _ = Processes.getsid(0);
          }
        };
    linker.setDaemon(true);
    linker.start();
  }

  /**
   * Ends it at once. {@link Runtime#halt} would first wait 300 ms for the threads that are in a
   * native call, and the agent always has some.
   */
  public static void exit(int status) {
    System.out.flush();
    System.err.flush();
    Processes.exit(status);
  }

  /**
   * Runs this process's command line again, in the same process and with these variables. No thread
   * and no descriptor but the standard three outlasts that. Returns only if it fails, with why.
   */
  public static String replace(Map<String, String> environment) {
    System.out.flush();
    System.err.flush();
    int result =
        NetworkSockets.hiddenFrom(
            () -> {
              descriptorsBeyondStandard().forEach(Descriptor::keepFromChildren);
              return Processes.execve(
                  RawText.bytesOf(RawText.of(System.getProperty("java.home") + "/bin/java")),
                  RawText.bytesOf(RawText.commandLine()),
                  RawText.bytesOf(environment));
            });
    return Errno.describe(-result);
  }

  /** Empty if they cannot be listed. Otherwise it has at least the listing's own, now closed. */
  static List<Descriptor> descriptorsBeyondStandard() {
    List<Descriptor> open = new ArrayList<>();
    String[] names = new File("/proc/self/fd").list();
    for (String name : names == null ? new String[0] : names) {
      int number = Integer.parseInt(name);
      if (number > 2) {
        open.add(new Descriptor(number));
      }
    }
    return open;
  }
}
