/**
 * Every setting and counter of the runtime. The environment, the command and the docs all read
 * these lists.
 */
package dev.rankwire.runtime.registry;
