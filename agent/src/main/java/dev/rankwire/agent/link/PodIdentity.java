package dev.rankwire.agent.link;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;

/** Which pod of which attempt an agent serves, and its proof of that. */
public record PodIdentity(AttemptId attempt, JobShape shape, int pod, Credential credential) {}
