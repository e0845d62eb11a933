package dev.rankwire.agent.rank;

import dev.rankwire.agent.cpu.Binding;
import dev.rankwire.agent.cpu.Cpu;
import dev.rankwire.agent.cpu.Quota;
import dev.rankwire.agent.cpu.Topology;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.os.Affinity;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.File;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts each of a pod's ranks on its own CPUs, where that is asked for or can do no harm. */
final class RankBinding {
  private static final int USAGE_STATUS = 2;

  private final BitSet allowed;
  private final Consumer<String> warn;

  /**
   * Pods that share a machine, as under {@code rankwire run}, divide it between all their ranks.
   */
  private final boolean wholeJob;

  private final List<List<Cpu>> domains;

  /** Throws {@link SpawnException} if the setting is bad. {@code root} holds {@code sys}. */
  RankBinding(PodPlan plan, BitSet allowed, File root, Consumer<String> warn) {
    this.allowed = allowed;
    this.warn = warn;
    wholeJob = plan.podsOnMachine() > 1;
    Map<String, String> environment = plan.programs().getFirst().command().environment();
    Binding binding = bindingIn(environment);
    int ranks = wholeJob ? plan.shape().size() : plan.shape().ranksIn(plan.pod());
    boolean wanted = binding == Binding.AUTO ? ownsItsCpus(environment) : binding != Binding.NONE;
    domains = wanted ? binding.domains(Topology.read(root, allowed), ranks) : List.of();
    if (wanted && binding != Binding.AUTO && domains.isEmpty()) {
      warn.accept(
          "ranks are not bound, since " + ranks + " share " + allowed.cardinality() + " CPUs");
    }
  }

  /** Empty for a rank that stays unbound, as one does that is spawned later. */
  BitSet cpusOf(RankIdentity identity) {
    BitSet cpus = new BitSet();
    if (!domains.isEmpty() && !identity.spawned()) {
      domains
          .get(wholeJob ? identity.rank() : identity.localRank())
          .forEach(cpu -> cpus.set(cpu.number()));
    }
    return cpus;
  }

  /** Binding the starting thread, and not the process afterwards, covers all the rank's threads. */
  Child start(RankIdentity identity, Supplier<Child> starter) {
    BitSet cpus = cpusOf(identity);
    if (cpus.isEmpty()) {
      return starter.get();
    }
    if (!Affinity.set(cpus)) {
      warn.accept("ranks are not bound, since the kernel refuses");
    }
    try {
      return starter.get();
    } finally {
      Affinity.set(allowed);
    }
  }

  /** The kubelet's static policy gives a container just the CPUs that it requests, and no other. */
  private boolean ownsItsCpus(Map<String, String> environment) {
    return Integer.toString(allowed.cardinality() * Quota.MILLICORES_PER_CPU)
        .equals(environment.get(AgentContract.REQUESTED_MILLICORES));
  }

  private static Binding bindingIn(Map<String, String> environment) {
    String text = environment.getOrDefault(Binding.VARIABLE, "");
    return Binding.ofSetting(text)
        .orElseThrow(
            () ->
                new SpawnException(
                    "%s is \"%s\", but must be one of %s"
                        .formatted(Binding.VARIABLE, RawText.readable(text), Binding.CHOICES),
                    USAGE_STATUS));
  }
}
