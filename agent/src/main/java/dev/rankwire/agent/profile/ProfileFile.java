package dev.rankwire.agent.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.RankProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page that {@code --profile} asks for, from the start of a job until it is written. */
public final class ProfileFile {
  public static final String DEFAULT_NAME = "rankwire-profile.html";

  private final Path page;
  private final SortedMap<Integer, RankProfile> ranks = new TreeMap<>();
  private @Nullable Path mailbox;
  private int attempt;

  /** Throws {@link IllegalArgumentException} now if the page could not be written afterwards. */
  public ProfileFile(String name) {
    page = Path.of(name);
    Path folder = page.toAbsolutePath().getParent();
    boolean writable =
        Files.exists(page)
            ? Files.isWritable(page)
            : folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
    if (name.isEmpty() || Files.isDirectory(page) || !writable) {
      throw new IllegalArgumentException("--profile cannot write the file '" + name + "'");
    }
  }

  /** Whether the word after a bare {@code --profile} is its value, and not the program. */
  public static boolean namesAPage(String word) {
    return word.matches("(?is)[^-].*\\.html?");
  }

  /** The value of {@link RankProfile#VARIABLE} for ranks on this machine. */
  public synchronized String openMailbox() {
    if (mailbox == null) {
      mailbox = Path.of(Descriptor.memoryFile(RankProfile.FILE_NAME, new byte[0]));
    }
    return mailbox.toString();
  }

  /** Only the latest attempt counts. */
  public synchronized void add(RankProfile profile) {
    if (profile.attempt() > attempt) {
      attempt = profile.attempt();
      ranks.clear();
    }
    if (profile.attempt() == attempt && (ranks.isEmpty() || size() == profile.size())) {
      ranks.put(profile.rank(), profile);
    }
  }

  /** Says how it went on standard error, and returns whether there is a page. */
  public boolean write(String title) {
    return write(title, "from Init to Finalize");
  }

  /** {@code span} says what time the figures cover. */
  public synchronized boolean write(String title, String span) {
    try {
      if (mailbox != null) {
        try (Stream<String> lines = Files.lines(mailbox, ISO_8859_1)) {
          lines.flatMap(line -> RankProfile.parse(line).stream()).forEach(this::add);
        }
      }
      if (ranks.isEmpty()) {
        System.err.println(
            "rankwire: no profile: only Java ranks give one, at Finalize or when they are told to stop");
        return false;
      }
      Files.write(
          page, new ProfilePage(title, span, size(), ranks.values()).render().getBytes(UTF_8));
      System.err.println("rankwire: the profile is in " + page);
      return true;
    } catch (IOException e) {
      System.err.println("rankwire: cannot write the profile: " + e);
      return false;
    }
  }

  private int size() {
    return ranks.firstEntry().getValue().size();
  }
}
