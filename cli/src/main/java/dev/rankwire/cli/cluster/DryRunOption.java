package dev.rankwire.cli.cluster;

import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** kubectl's {@code --dry-run}. */
public final class DryRunOption {
  /** The constants are spelt as on the command line. */
  enum Mode {
    none,
    client,
    server
  }

  /** Only {@code =} gives the option a value, so that {@code --dry-run JOB} names a job. */
  static final class OnlyAttached implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        words.push(Mode.client.name());
      }
      return false;
    }
  }

  @Option(
      names = "--dry-run",
      arity = "0..1",
      preprocessor = OnlyAttached.class,
      paramLabel = "WHERE",
      description = "Changes nothing. With =server, the cluster checks the change.")
  Mode mode = Mode.none;

  public boolean isOn() {
    return mode != Mode.none;
  }

  public boolean staysOnClient() {
    return mode == Mode.client;
  }

  /** What kubectl puts after its report. */
  public String suffix() {
    return switch (mode) {
      case none -> "";
      case client -> " (dry run)";
      case server -> " (server dry run)";
    };
  }
}
