/* The twin of Rounds.java: times rounds that both ranks take part in, and checks their stamps. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 5 };
static const double WARM_UP_SECONDS = 0.02, BATCH_SECONDS = 0.003;

static int rank;

static void expect(double found, double wanted) {
  if (found != wanted) {
    fprintf(stderr, "found %f in place of %f\n", found, wanted);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

static double seconds_for(long rounds, void (*round)(void)) {
  double start = MPI_Wtime();
  for (long i = 0; i < rounds; i++) round();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/* A round is two operations: there and back, or one for each root. */
static double micros_per_operation(void (*round)(void)) {
  long rounds = 1;
  for (double spent = 0; spent < WARM_UP_SECONDS;) {
    double seconds = seconds_for(rounds, round);
    spent += seconds;
    if (seconds < BATCH_SECONDS) rounds *= 2;
  }
  double seconds[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) seconds[batch] = seconds_for(rounds, round);
  qsort(seconds, BATCHES, sizeof *seconds, ascending);
  return seconds[BATCHES / 2] / rounds / 2 * 1e6;
}
