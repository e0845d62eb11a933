/* The twin of WindowLatency.java for the C libraries: the same cases, timed in the same way. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET = 1, MOST_LONGS = 8192, COUNTER = MOST_LONGS, BATCHES = 11, CALLS_PER_LOOK = 16 };
enum { PART_BYTES = 8 * MOST_LONGS + 4096 };
static const double WARM_UP_SECONDS = 0.2, BATCH_SECONDS = 0.01;

static MPI_Win window;
static int64_t *buffer, stamp, tickets;

static void expect(int64_t found, int64_t wanted) {
  if (found != wanted) {
    fprintf(stderr, "found %lld in place of %lld\n", (long long)found, (long long)wanted);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void put(int longs) {
  buffer[longs - 1] = ++stamp;
  MPI_Put(buffer, longs, MPI_INT64_T, TARGET, 0, longs, MPI_INT64_T, window);
  MPI_Win_flush(TARGET, window);
}

/* Follows the puts of the same size, and so checks the last of them too. */
static void get(int longs) {
  buffer[longs - 1] = 0;
  MPI_Get(buffer, longs, MPI_INT64_T, TARGET, 0, longs, MPI_INT64_T, window);
  MPI_Win_flush(TARGET, window);
  expect(buffer[longs - 1], stamp);
}

static void fetch_and_add(int longs) {
  static const int64_t one = 1;
  MPI_Fetch_and_op(&one, buffer, MPI_INT64_T, TARGET, COUNTER, MPI_SUM, window);
  MPI_Win_flush(TARGET, window);
  expect(buffer[longs - 1], tickets++);
}

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

static double seconds_for(long calls, void (*call)(int), int longs) {
  double start = MPI_Wtime();
  for (long i = 0; i < calls; i++) call(longs);
  return MPI_Wtime() - start;
}

static void measure(const char *name, void (*call)(int), int longs) {
  long calls = 0;
  for (double spent = 0; spent < WARM_UP_SECONDS; calls += CALLS_PER_LOOK) {
    spent += seconds_for(CALLS_PER_LOOK, call, longs);
  }
  calls = 1 + (long)(calls * BATCH_SECONDS / WARM_UP_SECONDS);
  double seconds[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) seconds[batch] = seconds_for(calls, call, longs);
  qsort(seconds, BATCHES, sizeof *seconds, ascending);
  printf("%s/%d\t%f\n", name, 8 * longs, seconds[BATCHES / 2] / calls * 1e6);
}

int main(int argc, char **argv) {
  int rank;
  int64_t *part;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  buffer = aligned_alloc(4096, 8 * MOST_LONGS);
  if (argc > 1 && strcmp(argv[1], "tcp") == 0) {
    part = aligned_alloc(4096, PART_BYTES);
    MPI_Win_create(part, PART_BYTES, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  } else {
    MPI_Win_allocate(PART_BYTES, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &window);
  }
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  part[COUNTER] = 0;
  MPI_Win_unlock(rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    const int sizes[] = {1, 128, MOST_LONGS};
    MPI_Win_lock(MPI_LOCK_SHARED, TARGET, 0, window);
    for (int i = 0; i < 3; i++) {
      measure("put", put, sizes[i]);
      measure("get", get, sizes[i]);
    }
    measure("fetch-and-op", fetch_and_add, 1);
    MPI_Win_unlock(TARGET, window);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
