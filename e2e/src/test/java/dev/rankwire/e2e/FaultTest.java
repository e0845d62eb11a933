package dev.rankwire.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Like {@link ClusterTest}, for tests that have the cluster to themselves for minutes. They run one
 * at a time, and only under {@code bin/test faults}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("faults")
@Isolated
@ExtendWith(ClusterExtension.class)
public @interface FaultTest {}
