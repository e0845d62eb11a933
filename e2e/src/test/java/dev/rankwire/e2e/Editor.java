package dev.rankwire.e2e;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * A user who has the role {@code edit} in one namespace and nothing else, and works in a folder.
 */
final class Editor {
  private static final String USER = "editor";

  private final Sandbox sandbox;
  private final Path folder;

  Editor(Sandbox sandbox, Path folder) {
    this.sandbox = sandbox;
    this.folder = folder;
    sandbox
        .kubectl("create", "rolebinding", USER, "--clusterrole=edit", "--user=" + USER)
        .orThrow();
    Cluster.await("the role")
        .until(
            () -> sandbox.kubectl("auth", "can-i", "create", "rwjob", "--as", USER).status() == 0);
  }

  /** {@code submit} runs with no locale, as in a container, where it must still name any file. */
  Result rankwire(String... words) {
    Path command = Command.CHECKOUT.resolve("cli/target/distribution/bin/rankwire");
    return Command.of(command.toString(), "-n", sandbox.name(), "--as", USER)
        .with(words)
        .in(folder)
        .env("LC_ALL", words[0].equals("submit") ? "C" : "C.UTF-8")
        .run();
  }

  CompletableFuture<Result> start(String... words) {
    return CompletableFuture.supplyAsync(() -> rankwire(words), task -> new Thread(task).start());
  }
}
