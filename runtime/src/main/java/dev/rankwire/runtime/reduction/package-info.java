/** Reduction operations, and how they are applied to packed bytes. Nothing here communicates. */
package dev.rankwire.runtime.reduction;
