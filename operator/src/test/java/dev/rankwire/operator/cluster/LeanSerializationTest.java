package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeanSerializationTest {
  private static final String NODE =
      """
      {"type": "ADDED", "object": {"apiVersion": "v1", "kind": "Node",
        "metadata": {"name": "n1", "labels": {"rack": "r1"}, "annotations": {"note": "bulk"},
          "managedFields": [{"manager": "bulk"}]},
        "spec": {"providerID": "bulk", "unschedulable": true, "taints": [{"key": "gpu"}]},
        "status": {"allocatable": {"cpu": "4"}, "images": [{"names": ["bulk"]}], "novel": "bulk",
          "conditions": [{"type": "Ready", "status": "True", "message": "bulk",
            "lastTransitionTime": "2026-01-01T00:00:00Z", "lastHeartbeatTime": "2026-01-01T00:00:00Z"}]}}}
      """;

  private final Node lean = watched(LeanSerialization.create());

  private static Node watched(KubernetesSerialization serialization) {
    return (Node) serialization.unmarshal(NODE, WatchEvent.class).getObject();
  }

  @Test
  void aWatchedNodeLosesItsBulk() {
    assertThat(Jobs.YAML.asJson(lean)).contains("n1", "r1", "gpu", "cpu").doesNotContain("bulk");
  }

  @Test
  void theOperatorCallsNoGetterOfWhatANodeHasLost() throws Exception {
    Map<Class<?>, Object> parts =
        Map.of(
            NodeSpec.class, lean.getSpec(),
            NodeStatus.class, lean.getStatus(),
            NodeCondition.class, lean.getStatus().getConditions().getFirst());
    Set<String> kept = new HashSet<>();
    parts.forEach(
        (type, part) ->
            Jobs.YAML
                .convertValue(part, Map.class)
                .keySet()
                .forEach(field -> kept.add(getter(type, field.toString()))));
    Set<String> called = new HashSet<>();
    Path classes =
        Path.of(ClusterCache.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).toList()) {
        Set<String> members = membersUsedBy(file);
        if (members.contains("Node.getMetadata")) {
          assertThat(members).as("%s", file).doesNotContain("ObjectMeta.getAnnotations");
        }
        called.addAll(members);
      }
    }

    assertThat(called)
        .filteredOn(member -> member.matches("Node(Spec|Status|Condition)\\..*"))
        .contains("NodeStatus.getAllocatable")
        .isSubsetOf(kept);
  }

  private static String getter(Class<?> type, String field) {
    return type.getSimpleName()
        + ".get"
        + Character.toUpperCase(field.charAt(0))
        + field.substring(1);
  }

  private static Set<String> membersUsedBy(Path classFile) throws IOException {
    Set<String> members = new HashSet<>();
    for (var entry : ClassFile.of().parse(classFile).constantPool()) {
      if (entry instanceof MemberRefEntry member) {
        members.add(member.owner().asSymbol().displayName() + "." + member.name());
      }
    }
    return members;
  }
}
