package dev.rankwire.agent.process;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's connections from children, as one that held any would hide this process's death
 * from a peer. The JDK opens them inheritable and does not tell their numbers, so they are searched
 * for: before the first child, and again only if one has been opened since.
 */
public final class NetworkSockets {
  private static boolean allHidden;

  private NetworkSockets() {}

  /** The way to get any socket that may be opened after the first child has started. */
  public static synchronized Socket open() {
    allHidden = false;
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.setTcpNoDelay(true); // A socket gets its descriptor at its first use.
    } catch (SocketException outOfDescriptors) {
      // Its caller meets the same error when it connects.
    }
    return socket;
  }

  /** The same for a caller's socket, or null if nobody calls. The listener must not block. */
  public static synchronized @Nullable Socket accept(ServerSocketChannel listener)
      throws IOException {
    SocketChannel caller = listener.accept();
    allHidden &= caller == null;
    return caller == null ? null : caller.socket();
  }

  /** Runs {@code spawn} while no socket can be opened, and returns its result. */
  static synchronized int hiddenFrom(IntSupplier spawn) {
    if (!allHidden) {
      List<Descriptor> open = OwnProcess.descriptorsBeyondStandard();
      for (Descriptor descriptor : open) {
        if (descriptor.isNetworkSocket()) {
          descriptor.keepFromChildren();
        }
      }
      allHidden = !open.isEmpty();
    }
    return spawn.getAsInt();
  }
}
