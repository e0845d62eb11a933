/** The program that the ranks of {@code rankwire bench} run. It uses the package mpi alone. */
package dev.rankwire.cli.bench;
