package dev.rankwire.agent.process;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run, all of it in {@link RawText}.
 *
 * @param folder the working folder, or null for this process's own
 */
public record Command(
    List<String> words, Map<String, String> environment, @Nullable String folder) {}
