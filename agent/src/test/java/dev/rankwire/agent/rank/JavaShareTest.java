package dev.rankwire.agent.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaShareTest {
  private static final long MIB = 1024 * 1024;

  @ParameterizedTest
  @CsvSource({"4176,8,4,1008,2", "1104,2,1,1008,2", "128,0,4,64,1"})
  void dividesWhatTheAgentAndSharedMemoryLeave(
      long podMib, int cores, int ranks, long rankMib, int rankCores) {
    assertThat(JavaShare.of(podMib * MIB, cores, ranks))
        .isEqualTo(new JavaShare(rankMib * MIB, rankCores));
  }

  @Test
  void putsItsFlagsFirstAndLeavesOutThoseThatAVariableSets() {
    assertThat(
            new JavaShare(1000, 2)
                .applyTo(
                    List.of("java", "-Xmx1g", "Main"),
                    Map.of("JAVA_TOOL_OPTIONS", "-XX:MaxRAMPercentage=50")))
        .containsExactly(
            "java",
            "-XX:MaxRAM=1000",
            "-XX:ActiveProcessorCount=2",
            "-XX:Tier3InvocationThreshold=1000",
            "-XX:Tier3BackEdgeThreshold=10000",
            "-XX:+PerfDisableSharedMem",
            "-Xmx1g",
            "Main");
  }

  @ParameterizedTest
  @CsvSource({"java,true", "/opt/jdk/bin/java,true", "javac,false", "notjava,false"})
  void knowsJavaByItsName(String command, boolean java) {
    assertThat(JavaShare.isJava(List.of(command))).isEqualTo(java);
  }
}
