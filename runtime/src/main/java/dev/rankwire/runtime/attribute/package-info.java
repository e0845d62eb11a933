/** Attribute caching: keys, and the values that a program stores on a handle under them. */
package dev.rankwire.runtime.attribute;
