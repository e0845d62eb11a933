package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.registry.Registry;

/** What a transport is built from. A peer's number is its rank in the job. */
public record TransportContext(
    Bootstrap bootstrap, Registry registry, JobSecret secret, FrameSink sink) {}
