/** What the runtime tells the JIT compiler about its own code. */
package dev.rankwire.runtime.jit;
