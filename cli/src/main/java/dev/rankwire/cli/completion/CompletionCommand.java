package dev.rankwire.cli.completion;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands, options and jobs' names.",
    footer = "For example, in ~/.bashrc: source <(rankwire completion bash)")
public final class CompletionCommand implements Runnable {
  /** The constants are spelt as on the command line. */
  enum Shell {
    bash,
    zsh,
    fish
  }

  @Parameters(paramLabel = "SHELL", description = "One of ${COMPLETION-CANDIDATES}.")
  Shell shell = Shell.bash;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  @Override
  public void run() {
    System.out.print(
        switch (shell) {
          case bash ->
              """
              _rankwire() {
                local words
                read -ra words <<<"${COMP_LINE:0:COMP_POINT}."
                words[-1]=${words[-1]%.}
                mapfile -t COMPREPLY < <("$1" __complete "${words[@]:1}" 2>/dev/null | sed '$d; s/^-[^=]*=//')
              }
              complete -o default -F _rankwire rankwire
              """;
          case zsh ->
              """
              #compdef rankwire
              _rankwire() {
                local -a found
                found=(${(f)"$(${words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null | sed '$d')"})
                if (( $#found )); then compadd -a found; else _files; fi
              }
              compdef _rankwire rankwire
              """;
          case fish ->
              """
              function __rankwire
                set -l words (commandline -opc)
                set -l last (commandline -ct)
                $words[1] __complete $words[2..] "$last" 2>/dev/null | sed '$d'
              end
              complete -c rankwire -a '(__rankwire)'
              """;
        });
  }
}
