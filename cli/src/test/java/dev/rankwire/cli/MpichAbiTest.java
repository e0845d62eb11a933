package dev.rankwire.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Checks our header and library against those of the installed MPICH. */
@Tag("peers")
class MpichAbiTest {
  private static final Path MPICH = Peers.PEERS.resolve("mpich");
  private static final Path OURS = Workspace.HOME.resolve("lib/c");

  /** MPICH 5 has MPI 5, which adds these to MPI 4.1, and a few names of its own. */
  private static final String BEYOND_THE_STANDARD =
      "MPI_(Abi_.*|ERR_ABI|PROTO_H_INCLUDED|FILE_DEFINED|AINT_FMT_.*|T_.*_INVALID"
          + "|Session_errhandler_fn|(?!U?INT\\d)[A-Z0-9_]+_T)";

  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void install() throws Exception {
    Peers.install("mpich");
  }

  @Test
  void everyStandardNameOfMpichsHeaderIsInOurs() throws Exception {
    Set<String> theirs = standardNames(MPICH);
    assertThat(theirs).contains("MPI_Send_c", "MPI_T_SCOPE_ALL", "MPI_User_function", "MPI_INT");
    theirs.removeAll(standardNames(OURS));
    assertThat(theirs).allMatch(name -> name.matches(BEYOND_THE_STANDARD));
  }

  @Test
  void constantsAndStructuresAgree() throws Exception {
    Set<String> constants = find("#define (MPIX?_[A-Z0-9_]+) ", ourHeader());
    constants.removeIf(name -> name.matches("MPI_(SUB)?VERSION|MPI_.*DUP_FN"));
    assertThat(constants).hasSizeGreaterThan(300);
    StringBuilder body = new StringBuilder();
    for (String name : constants) {
      body.append("SHOW(%1$s) SHOW(sizeof(%1$s))\n".formatted(name));
    }
    for (String type : List.of("MPI_Status", "MPI_F08_status")) {
      body.append("SHOW(sizeof(%s))\n".formatted(type));
      for (String field :
          "count_lo count_hi_and_cancelled MPI_SOURCE MPI_TAG MPI_ERROR".split(" ", -1)) {
        body.append("SHOW(offsetof(%s, %s))\n".formatted(type, field));
      }
    }
    work.write(
        "values.c",
        """
        #include <mpi.h>
        #include <stddef.h>
        #include <stdio.h>
        #define SHOW(value) printf("%%s = %%lld\\n", #value, (long long) (value));
        int main(void) { %s }
        """
            .formatted(body));
    String run = "gcc -I%s/include values.c && ./a.out";
    assertThat(outputOf(run.formatted(OURS)).lines())
        .containsExactlyElementsOf(outputOf(run.formatted(MPICH)).lines().toList());
  }

  /** C lets a type, variable or function be declared twice only in the same way. */
  @Test
  void declarationsAgree() throws Exception {
    String declarations =
        ourHeader()
            .lines()
            .filter(line -> line.endsWith(";") && !line.contains("{"))
            .collect(joining("\n"));
    assertThat(declarations).contains("PMPI_Alltoallw_init_c(", "typedef long MPI_Aint;");
    // MPICH has macros for some functions, and enumerations where we have their integer type.
    String undefined =
        find("(P?MPI_\\w+_(?:c2f|f2c))\\(", declarations).stream()
            .map(name -> "#undef " + name + "\n")
            .collect(joining());
    work.write(
        "both.c",
        "#include <mpi.h>\n"
            + undefined
            + declarations.replaceAll("typedef unsigned MPI_T_.*", ""));
    assertThat(outputOf("gcc -Werror -fsyntax-only -I%s/include both.c".formatted(MPICH)))
        .isEmpty();
  }

  @Test
  void everyNameThatMpichExportsIsExported() throws Exception {
    String list = "nm -D --defined-only %s/lib/libmpi.so.12";
    Set<String> theirs = find(" (P?MPI\\w+)", outputOf(list.formatted(MPICH)));
    assertThat(theirs).hasSizeGreaterThan(1400);
    assertThat(find(" (P?MPI\\w+)", outputOf(list.formatted(OURS)))).containsAll(theirs);
  }

  /** Macros, enumerators, types and functions. A function that only returns an error has none. */
  private Set<String> standardNames(Path prefix) throws Exception {
    String text = outputOf("gcc -E -P -dD -I%1$s/include %1$s/include/mpi.h".formatted(prefix));
    return find("\\b(MPI_\\w+)", text);
  }

  private static String ourHeader() throws IOException {
    return Files.readString(OURS.resolve("include/mpi.h"));
  }

  private String outputOf(String line) throws Exception {
    return work.shell(line).expectStatus(0).output();
  }

  private static Set<String> find(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(toCollection(TreeSet::new));
  }
}
