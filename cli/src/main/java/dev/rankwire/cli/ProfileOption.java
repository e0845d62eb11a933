package dev.rankwire.cli;

import dev.rankwire.agent.profile.ProfileFile;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code --profile}, as {@code mpiexec} has it too. */
public final class ProfileOption {
  /** Lets {@code --profile Main.java} mean the default page, and never overwrite the program. */
  static final class OnlyAPage implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))
          && (words.isEmpty() || !ProfileFile.namesAPage(words.peek()))) {
        words.push(ProfileFile.DEFAULT_NAME);
      }
      return false;
    }
  }

  @Option(
      names = "--profile",
      arity = "0..1",
      preprocessor = OnlyAPage.class,
      paramLabel = "PAGE",
      description =
          "Writes an HTML page of the time in MPI and the traffic (default: "
              + ProfileFile.DEFAULT_NAME
              + ").")
  @Nullable String name;

  public boolean isOn() {
    return name != null;
  }

  /** Null if the option was not given. */
  public @Nullable ProfileFile open() {
    try {
      return name == null ? null : new ProfileFile(name);
    } catch (IllegalArgumentException e) {
      throw CommandException.refused(String.valueOf(e.getMessage()));
    }
  }
}
