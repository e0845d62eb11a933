/**
 * The kinds of resource that describe a job. Each is read as the one job description, and keeps the
 * one status in a way of its own.
 */
package dev.rankwire.operator.kind;
