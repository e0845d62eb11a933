/**
 * Turns a call's arguments into a plan: finds the operands, on an intracommunicator or an
 * intercommunicator, and calls the selected algorithm.
 */
package dev.rankwire.runtime.collective.planner;
