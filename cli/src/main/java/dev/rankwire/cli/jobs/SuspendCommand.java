package dev.rankwire.cli.jobs;

import picocli.CommandLine.Command;

/** {@code rankwire suspend}. */
@Command(
    name = "suspend",
    description = "Stops a job's pods until it is resumed. Its ranks get SIGTERM and time to save.")
public final class SuspendCommand extends ChangeCommand {
  @Override
  void change(String name) {
    setSuspended(unfinished(name), true, "suspended");
  }
}
