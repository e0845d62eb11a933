package dev.rankwire.deviceplugin;

import dev.rankwire.deviceplugin.Capabilities.Unknown;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jnr.ffi.Memory;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks libibverbs about each device once, and keeps the device open for its events. One thread uses
 * it. The library is loaded for the first device, so a node with none pays nothing.
 */
final class VerbsDevices implements DeviceQueries {
  private record Entry(String name, String verbsFile, OpenDevice device, Capabilities answer) {}

  private static final int POLLFD_BYTES = 8;
  private static final int POLLFD_EVENTS = 4;
  private static final int POLLFD_REVENTS = 6;
  private static final short POLLIN = 1;

  private static final Logger LOG = LoggerFactory.getLogger(VerbsDevices.class);

  private final Path libraryFolder;
  private final Path deviceFolder;
  private final Map<String, Entry> open = new HashMap<>();
  private @Nullable Libibverbs verbs;
  private @Nullable String loadFailure;

  VerbsDevices(Path libraryFolder, Path deviceFolder) {
    this.libraryFolder = libraryFolder;
    this.deviceFolder = deviceFolder;
  }

  @Override
  public Map<String, Capabilities> capabilitiesOf(List<RdmaDevice> present) {
    // Some drivers cannot finish removing a device until it is closed.
    for (Entry entry : List.copyOf(open.values())) {
      if (present.stream()
          .noneMatch(
              it -> it.name().equals(entry.name()) && it.verbsFile().equals(entry.verbsFile()))) {
        close(entry);
      }
    }
    Map<String, Capabilities> answers = new HashMap<>();
    for (RdmaDevice device : present) {
      Entry entry = open.get(device.name());
      answers.put(device.name(), entry != null ? entry.answer() : ask(device));
    }
    return answers;
  }

  private Capabilities ask(RdmaDevice device) {
    Path file = deviceFolder.resolve(device.verbsFile());
    if (!Files.exists(file)) {
      return new Unknown("the plugin is not given " + file + " (devicePlugin.queryDevices)");
    }
    try {
      OpenDevice opened = OpenDevice.open(library(), device.name());
      Capabilities answer = opened.query();
      if (answer instanceof Unknown) {
        opened.close();
      } else {
        open.put(device.name(), new Entry(device.name(), device.verbsFile(), opened, answer));
      }
      return answer;
    } catch (IOException e) {
      return new Unknown(String.valueOf(e.getMessage()));
    }
  }

  private Libibverbs library() throws IOException {
    if (verbs == null && loadFailure == null) {
      try {
        verbs = Libibverbs.load(libraryFolder);
      } catch (LinkageError e) {
        loadFailure = "libibverbs does not load: " + e.getMessage();
      }
    }
    if (verbs == null) {
      throw new IOException(loadFailure);
    }
    return verbs;
  }

  /** Waits until a device reports events, such as a port's change. Returns whether any did. */
  boolean awaitEvents(Duration timeout) throws InterruptedException {
    Libibverbs library = verbs;
    if (library == null || open.isEmpty()) {
      Thread.sleep(timeout);
      return false;
    }
    List<Entry> entries = List.copyOf(open.values());
    Pointer descriptors =
        Memory.allocate(Runtime.getSystemRuntime(), entries.size() * POLLFD_BYTES);
    for (int i = 0; i < entries.size(); i++) {
      long at = (long) i * POLLFD_BYTES;
      descriptors.putInt(at, entries.get(i).device().eventDescriptor());
      descriptors.putShort(at + POLLFD_EVENTS, POLLIN);
    }
    if (library.poll(descriptors, entries.size(), (int) timeout.toMillis()) <= 0) {
      return false;
    }
    for (int i = 0; i < entries.size(); i++) {
      if (descriptors.getShort((long) i * POLLFD_BYTES + POLLFD_REVENTS) != 0) {
        takeEvent(entries.get(i));
      }
    }
    return true;
  }

  private void takeEvent(Entry entry) {
    Optional<String> event = entry.device().takeEvent();
    // GIDs change with every pod that comes or goes, and a pool logs what matters to it.
    LOG.debug("{}: {}", entry.name(), event.orElse("it has failed, or is being removed"));
    if (event.isEmpty()) {
      close(entry);
    }
  }

  private void close(Entry entry) {
    open.remove(entry.name());
    entry.device().close();
  }
}
