package dev.rankwire.agent;

import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.pmi.protocol.Credential;

/** How an agent finds the rest of its attempt. */
record AttemptEndpoints(Endpoint server, Credential credential) {}
