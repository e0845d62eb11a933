package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The compilers' script, in a folder of its own with a space in its name, and with no compiler. */
class MpiccTest {
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeEach
  void copy() throws Exception {
    Files.createDirectories(work.file("my c/lib"));
    work.write("my c/lib/libmpi.so.12", "");
    work.shell("cp -r \"$($RANKWIRE home)/lib/c/bin\" 'my c'").expectStatus(0);
  }

  private String outputOf(String line) throws Exception {
    String output = work.shell("PATH=\"$PWD/my c/bin:$PATH\"\n" + line).expectStatus(0).output();
    return output.replace(work.file("my c").toString(), "HOME");
  }

  @Test
  void itShowsItsCommandInTheSpellingsOfMpichAndOpenMpi() throws Exception {
    String link = "-L\"HOME/lib\" -Wl,-rpath,\"HOME/lib\" -Wl,-rpath,/rankwire/lib/c/lib -lmpi";
    assertThat(
            outputOf(
                    "mpicc -show a.c; mpicxx -compile-info; mpicc --showme:link; mpicc -cc=x -show -c a.c")
                .lines())
        .containsExactly(
            "cc -I\"HOME/include\" a.c " + link,
            "c++ -I\"HOME/include\"",
            link,
            "x -I\"HOME/include\" -c a.c");
  }

  @Test
  void argumentsReachTheCompilerUnchangedAndAQuestionLinksNothing() throws Exception {
    assertThat(outputOf("export RANKWIRE_CC='printf [%s]'; mpicc -c '-DA=\"$x *\"' ''; mpicc -v"))
        .isEqualTo("[-IHOME/include][-c][-DA=\"$x *\"][][-IHOME/include][-v]");
  }

  @Test
  void itSaysWhatIsMissing() throws Exception {
    assertThat(outputOf("RANKWIRE_CC=absent mpicc a.c 2>&1; rm my*/lib/*; ! mpicc a.c 2>&1"))
        .contains("there is no compiler absent", "built without a C compiler");
  }
}
