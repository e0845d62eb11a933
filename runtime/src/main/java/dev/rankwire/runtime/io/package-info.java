/** Parallel I/O: views of a file, its pointers and representations, and two-phase transfers. */
package dev.rankwire.runtime.io;
