package dev.rankwire.agent.files;

import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What runs in a pod to move files: as a container, or through {@code pods/exec}. */
public final class FilesMain {
  /** Where a store's pod keeps the archive. */
  public static final String STORE_FOLDER = "/store";

  /** Where the Secret with the store's key, or with a small archive, is mounted. */
  public static final String SECRET_FOLDER = "/var/run/secrets/files.rankwire.dev";

  public static final String KEY_FILE = "key";
  public static final String ARCHIVE_FILE = "archive";
  public static final String RESULT = "result";
  public static final int STORE_PORT = 7472;

  /** The exit status of a failure that another try would not mend. Standard error says why. */
  public static final int REFUSED = 3;

  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Duration STORE_AWAY_LIMIT = Duration.ofMinutes(10);
  private static final Duration STORE_EMPTY_LIMIT = Duration.ofMinutes(1);
  private static final Duration END_OF_RANKS_WAIT = Duration.ofSeconds(20);

  /** Each is followed by the words that its comment names. */
  public enum Task {
    /** SERVICE SIZE: is a pod of a store. */
    SERVE,

    /** SIZE: in a store's pod, writes an offset, and reads the archive from there on. */
    RECEIVE,

    /** SERVICE: fills the working folder from a store. */
    DOWNLOAD,

    /** Fills the working folder from the Secret. */
    UNPACK,

    /** OFFSET PATH: once the ranks have ended, writes an archive with PATH as {@link #RESULT}. */
    SEND,

    /** Lets the agent exit. */
    RELEASE;

    /** The command, for a distribution at {@code home}. */
    public List<String> command(String home, Object... words) {
      String arguments = this == SERVE || this == DOWNLOAD ? "store.args" : "files.args";
      return Stream.concat(
              Stream.of(home + "/bin/java", "@" + home + "/lib/" + arguments, name()),
              Stream.of(words).map(String::valueOf))
          .toList();
    }
  }

  private FilesMain() {}

  public static void main(String[] args) throws InterruptedException {
    try {
      run(Task.valueOf(args[0]), List.of(args).subList(1, args.length));
      OwnProcess.exit(0);
    } catch (IOException | InvalidPathException e) {
      System.err.println(TransferException.reasonOf(e));
      OwnProcess.exit(
          e instanceof TransferException || e instanceof InvalidPathException ? REFUSED : 1);
    }
  }

  private static void run(Task task, List<String> words) throws IOException, InterruptedException {
    Path here = Path.of("").toAbsolutePath();
    switch (task) {
      case SERVE -> serve(storeAt(words.getFirst()), archiveOf(words.get(1)));
      case RECEIVE -> receive(archiveOf(words.getFirst()));
      case DOWNLOAD -> {
        String peer = "the store %s, on port %d,".formatted(words.getFirst(), STORE_PORT);
        storeAt(words.getFirst())
            .download(here, new Retries(peer, STORE_AWAY_LIMIT), STORE_EMPTY_LIMIT);
      }
      case UNPACK -> {
        try (InputStream archive = Files.newInputStream(Path.of(SECRET_FOLDER, ARCHIVE_FILE))) {
          ArchiveReader.unpack(archive, here);
        }
      }
      case SEND -> send(Long.parseLong(words.getFirst()), Path.of(words.get(1)));
      case RELEASE -> hold().release();
    }
  }

  private static void serve(StoreClient peers, StoredArchive archive)
      throws IOException, InterruptedException {
    StoreServer server = new StoreServer(archive, peers, new InetSocketAddress(STORE_PORT));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> handOver(server)));
    Thread.ofVirtual().start(() -> fill(server));
    server.serve();
  }

  /** The kubelet starts the container again after a failure, and the copy goes on from there. */
  private static void fill(StoreServer server) {
    try {
      // DNS would remember that the name was unknown just before this pod got its address.
      Thread.sleep(PAUSE);
      server.fill(PAUSE);
    } catch (TransferException | InterruptedException e) {
      System.err.println(e.getMessage());
      OwnProcess.exit(REFUSED);
    }
  }

  private static void handOver(StoreServer server) {
    try {
      server.handOver(PAUSE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    OwnProcess.exit(0);
  }

  private static void receive(StoredArchive archive) throws IOException {
    archive.requireRoom();
    long offset = archive.received();
    new DataOutputStream(new FileOutputStream(FileDescriptor.out)).writeLong(offset);
    archive.receive(new FileInputStream(FileDescriptor.in), offset);
  }

  private static void send(long offset, Path path) throws IOException {
    ResultHold hold = hold();
    if (!hold.awaitEndOfRanks(END_OF_RANKS_WAIT)) {
      throw new IOException("its ranks are still running");
    }
    List<Archive.Entry> entries = new ArrayList<>();
    FileTree tree =
        new FileTree(
            false,
            entry -> {
              if (entries.size() == ArchiveReader.MAX_ENTRIES) {
                throw FileTree.tooMany();
              }
              entries.add(entry);
            });
    // Often only one rank writes a result, so only the command can tell that one is missing.
    if (!Files.notExists(path)) {
      tree.add(path, RESULT);
    }
    OutputStream extendingTheHold =
        new FileOutputStream(FileDescriptor.out) {
          @Override
          public void write(byte[] bytes, int start, int length) throws IOException {
            hold.extend();
            super.write(bytes, start, length);
          }
        };
    new Archive(entries).writeTo(extendingTheHold, offset);
  }

  private static ResultHold hold() throws TransferException {
    String folder = System.getenv(AgentContract.RESULTS_FOLDER);
    if (folder == null) {
      throw new TransferException("the pod does not keep its results for rankwire fetch");
    }
    return new ResultHold(Path.of(folder));
  }

  private static StoredArchive archiveOf(String size) {
    return new StoredArchive(Path.of(STORE_FOLDER), Long.parseLong(size));
  }

  private static StoreClient storeAt(String service) throws IOException {
    // The store's pods come and go.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    return new StoreClient(
        StoreKey.contextOf(Files.readString(Path.of(SECRET_FOLDER, KEY_FILE))),
        () ->
            Stream.of(InetAddress.getAllByName(service))
                .map(address -> new InetSocketAddress(address, STORE_PORT))
                .toList());
  }
}
