package dev.rankwire.agent.mpirun;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The pod's user as sshd would log it in, though a pod may run as an id that has no account. */
record Account(String name, String home, String shell) {
  private static final int NAME = 0;
  private static final int ID = 2;
  private static final int HOME = 5;
  private static final int SHELL = 6;

  static Account current() throws IOException {
    Path passwd = Path.of("/etc/passwd");
    return find(
        Files.getAttribute(Path.of("/proc/self"), "unix:uid").toString(),
        Files.isReadable(passwd) ? Files.readAllLines(passwd, ISO_8859_1) : List.of());
  }

  static Account find(String id, List<String> passwd) {
    String[] fields =
        passwd.stream()
            .map(line -> line.strip().split(":", -1))
            .filter(line -> line.length > SHELL && line[ID].equals(id))
            .findFirst()
            .orElse(new String[] {id, "", id, "", "", "/", ""});
    String shell =
        Stream.of(fields[SHELL], "/bin/bash", "/usr/bin/bash")
            .filter(Account::runsCommands)
            .findFirst()
            .orElse("/bin/sh");
    return new Account(fields[NAME], fields[HOME], shell);
  }

  private static boolean runsCommands(String shell) {
    return shell.startsWith("/")
        && !shell.endsWith("/nologin")
        && !shell.endsWith("/false")
        && new File(shell).canExecute();
  }
}
