/** What a rank keeps about each peer, and what it knows of their failures. */
package dev.rankwire.runtime.messaging.peer;
