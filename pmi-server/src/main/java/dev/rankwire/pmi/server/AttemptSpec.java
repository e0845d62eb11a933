package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;

/** What the server must know to admit an attempt's agents. */
public record AttemptSpec(JobShape shape, Credential credential) {}
