/**
 * The PMI server: it lets the agents of many attempts meet, serves their keys and barriers, and
 * tells its host how each attempt is doing.
 */
package dev.rankwire.pmi.server;
