package dev.rankwire.agent.inspect;

import dev.rankwire.agent.rank.DebuggerFlag;
import java.io.IOException;
import java.net.Socket;

/** Joins the standard streams, in {@link Chunks}, to the port on which a rank awaits a debugger. */
final class DebuggerRelay {
  private DebuggerRelay() {}

  static int portOf(RankProcess rank) throws Refusal {
    return DebuggerFlag.portIn(rank.environment())
        .orElseThrow(
            () ->
                new Refusal(
                    rank.rank(),
                    "was not started for a debugger, which a running JVM cannot take on. Start the"
                        + " job with RANKWIRE_DEBUG_RANK="
                        + rank.rank()
                        + ", or add --rerun. For a rank that is not Java, run gdb with exec"));
  }

  static void run(RankProcess rank) throws IOException {
    try (Socket socket = connect(rank)) {
      socket.setTcpNoDelay(true);
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  Chunks.decode(System.in, socket.getOutputStream());
                  socket.shutdownOutput();
                } catch (IOException gone) {
                  Runtime.getRuntime().halt(1);
                }
              });
      Chunks.encode(socket.getInputStream(), System.out);
    }
  }

  private static Socket connect(RankProcess rank) throws Refusal {
    int port = portOf(rank);
    try {
      return new Socket(DebuggerFlag.ADDRESS, port);
    } catch (IOException e) {
      throw new Refusal(
          rank.rank(), "takes no debugger now. It has one already, or has not started a JVM");
    }
  }
}
