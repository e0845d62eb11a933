/**
 * The user's end of moving files: making a store and uploading to it, and fetching results from
 * pods and volumes. The other end is the agent's package {@code files}.
 */
@NullMarked
package dev.rankwire.cli.files;

import org.jspecify.annotations.NullMarked;
