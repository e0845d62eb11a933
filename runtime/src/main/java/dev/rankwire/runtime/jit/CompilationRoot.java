package dev.rankwire.runtime.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A method on the path of every message, which the distribution's JVM compiles early, by itself,
 * and into no caller. Left alone, the JIT compiles such a method again for each level of callers,
 * up to the program's own loop, and does so on the core that the rank needs.
 *
 * <p>Mark a method that has several callers, or that a rare branch may cause to be compiled again.
 * The mark costs a call, and objects that the method takes or returns cannot be optimized away.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface CompilationRoot {}
