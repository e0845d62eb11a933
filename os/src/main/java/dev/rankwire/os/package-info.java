/**
 * Typed bindings to the C library of 64-bit Linux, for what Java's own API cannot do.
 *
 * <p>Methods and constants have their C names, so the manual pages describe them. Unless a method
 * says otherwise, it reports a failure as the kernel does, by returning minus an {@link
 * dev.rankwire.os.Errno}, and repeats a call that a signal interrupts. A path is an array of bytes
 * with no final NUL. A {@code long} address is not checked: the caller keeps that memory alive.
 */
package dev.rankwire.os;
