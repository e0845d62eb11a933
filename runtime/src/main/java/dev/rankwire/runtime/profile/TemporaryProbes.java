package dev.rankwire.runtime.profile;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.runtime.rank.CallSite;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Profiles a running rank for a while, and then gives it its own code back. */
final class TemporaryProbes {
  private final Instrumentation instrumentation;
  private final Recording recording;
  private final Thread initializer;

  /** A call that was under way goes on without probes, so only its stack shows it. */
  private @Nullable CallSite earlierCall;

  private long earlierCallSeen;

  TemporaryProbes(Instrumentation instrumentation, Recording recording, Thread initializer) {
    this.instrumentation = instrumentation;
    this.recording = recording;
    this.initializer = initializer;
  }

  RankProfile measure(Period period) throws IOException, InterruptedException {
    Probes probes = new Probes();
    recording.restart(initializer);
    instrumentation.addTransformer(probes, true);
    try {
      retransform();
      // The time that this took is no part of the profile.
      recording.restart(initializer);
      long start = System.nanoTime();
      period.sample(this::watchEarlierCall);
      if (earlierCall != null) {
        recording.add(earlierCall.call(), earlierCallSeen - start, earlierCall.line());
      }
      return Objects.requireNonNull(Report.profileOf(recording));
    } finally {
      instrumentation.removeTransformer(probes);
      retransform();
    }
  }

  private void watchEarlierCall() {
    if (!recording.seesInitializer()) {
      CallSite site = CallSite.withCaller(initializer.getStackTrace());
      if (site.inMpi() && !recording.seesInitializer()) {
        earlierCall = site;
        earlierCallSeen = System.nanoTime();
      }
    }
  }

  private void retransform() throws IOException {
    try {
      instrumentation.retransformClasses(
          Stream.of(instrumentation.getAllLoadedClasses())
              .filter(type -> Probes.appliesTo(type.getName().replace('.', '/')))
              .toArray(Class<?>[]::new));
    } catch (UnmodifiableClassException e) {
      throw new IOException(e);
    }
  }
}
