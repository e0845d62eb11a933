package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Test;

class CompileCommandsTest {
  @Test
  void onlyTheMarkedMethodOfAClassIsNamed() throws IOException {
    byte[] buffers = MPI.class.getResourceAsStream("Buffers.class").readAllBytes();

    assertThat(CompileCommands.of(List.of(ClassFile.of().parse(buffers))))
        .filteredOn(command -> !command.endsWith("/*.*,1.0"))
        .satisfiesExactly(
            quiet -> assertThat(quiet).isEqualTo("-XX:CompileCommand=quiet"),
            alone ->
                assertThat(alone).startsWith("-XX:CompileCommand=dontinline,mpi/Buffers.source("),
            early -> assertThat(early).contains("Scaling,mpi/Buffers.source(").endsWith(",0.4"));
  }
}
