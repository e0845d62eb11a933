package dev.rankwire.agent.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.pmi.GroupFacts;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.os.Errno;
import dev.rankwire.os.FileSystem;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.PmixNames;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** The folder of a pod's PMIx server and its ranks, which exists only while the server runs. */
final class PodFiles {
  /** Any user can write there in a pod, also with a read-only root. */
  private static final String SHARED_MEMORY = "/dev/shm";

  private PodFiles() {}

  /**
   * The library admits whoever names a namespace, so that name holds a secret: one that the pods
   * derive from their credential, or a random one in a job that runs alone.
   */
  static PmixNames namesOf(PodPlan plan, @Nullable Credential credential) {
    try (InputStream random = new FileInputStream("/dev/urandom");
        InputStream kernel = new FileInputStream("/proc/sys/kernel/hostname")) {
      String job = GroupFacts.nameOf(plan);
      byte[] secret =
          credential == null
              ? random.readNBytes(Long.BYTES)
              : credential.sign(("the PMIx namespace of " + job).getBytes(ISO_8859_1));
      String host = new String(kernel.readAllBytes(), ISO_8859_1).strip();
      // Some versions of the library drop the domain, and some do not.
      int domain = host.indexOf('.');
      String parent =
          new File(SHARED_MEMORY).canWrite()
              ? SHARED_MEMORY
              : plan.programs().getFirst().command().environment().getOrDefault("TMPDIR", "/tmp");
      return new PmixNames(
          job + "-" + wordOf(secret),
          plan.pod(),
          domain > 0 ? host.substring(0, domain) : host,
          parent + PmixVariables.FOLDER + wordOf(random.readNBytes(Long.BYTES)));
    } catch (IOException e) {
      throw new SpawnException("Rankwire needs /proc and /dev mounted: " + e.getMessage(), 1);
    }
  }

  /** Throws {@link SpawnException} if that is not possible. */
  static void create(String folder) {
    int result = FileSystem.mkdir(folder.getBytes(ISO_8859_1), 0700);
    if (result < 0) {
      throw new SpawnException(
          "cannot create %s: %s. Make /dev/shm writable, or set TMPDIR."
              .formatted(RawText.readable(folder), Errno.describe(-result)),
          1);
    }
  }

  static void remove(String folder) {
    remove(new File(RawText.readable(folder)));
  }

  private static String wordOf(byte[] bytes) {
    return Long.toHexString(ByteBuffer.wrap(bytes).getLong());
  }

  private static void remove(File file) {
    File[] inside = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (inside != null) {
      for (File each : inside) {
        remove(each);
      }
    }
    var _ = file.delete();
  }
}
