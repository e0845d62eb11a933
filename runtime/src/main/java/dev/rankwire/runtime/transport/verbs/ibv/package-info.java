/**
 * The binding to libibverbs through {@code java.lang.foreign}: struct layouts, calls, and one owner
 * for each native object. It knows nothing of ranks or frames.
 */
package dev.rankwire.runtime.transport.verbs.ibv;
