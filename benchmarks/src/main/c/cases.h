/* The twin of operations/Cases.java and Buffers.java, which describe the method. */
#include <mpi.h>
#include <regex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 5, PERIOD = 1008 };
static const double WARM_UP_SECONDS = 0.01, BATCH_SECONDS = 0.0015, ENOUGH_SECONDS = 0.15;

static int rank, count, spread = 2, size_count;
static MPI_Datatype type;
static unsigned char *out, *in, *other;
static const char *group;
static char **sizes;
static regex_t wanted;

static void nothing(void) {}
static void (*begin)(void) = nothing, (*end)(void) = nothing;

static unsigned char *filled(size_t bytes, int seed, int size, int extent) {
  unsigned char *buffer = aligned_alloc(4096, (bytes + 4095) / 4096 * 4096);
  for (size_t i = 0; i < bytes; i++) {
    if (i >= PERIOD) buffer[i] = buffer[i - PERIOD];
    else if (i % extent >= size) buffer[i] = 0;
    else buffer[i] = (0x3c + (i * 7 + seed * 3) % 11) & (type == MPI_C_BOOL ? 1 : 0xff);
  }
  return buffer;
}

static int64_t digest(const void *buffer, size_t bytes, uint64_t sum) {
  for (size_t i = 0; i < bytes / 8; i++) sum = sum * 31 + ((const uint64_t *)buffer)[i];
  return sum;
}

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

static double seconds_for(long calls, void (*call)(int)) {
  double start = MPI_Wtime();
  for (long i = 0; i < calls; i++) call(i & 1);
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static double micros_per_call(void (*call)(int)) {
  long calls = 2;
  for (double spent = 0; spent < WARM_UP_SECONDS;) {
    double seconds = seconds_for(calls, call);
    spent += seconds;
    if (seconds < BATCH_SECONDS) calls *= 2;
  }
  double seconds[BATCHES];
  int batches = 0;
  for (double spent = 0; batches < BATCHES && spent < ENOUGH_SECONDS; batches++) {
    spent += seconds[batches] = seconds_for(calls, call);
  }
  qsort(seconds, batches, sizeof *seconds, ascending);
  return seconds[batches / 2] / calls * 1e6;
}

static void measure(const char *name, MPI_Datatype item, int bytes, void (*call)(int)) {
  char label[200];
  snprintf(label, sizeof label, "%s: %s/%d", group, name, bytes);
  if (regexec(&wanted, label, 0, NULL, 0) != 0) return;
  int size;
  MPI_Aint lower, extent;
  MPI_Type_size(type = item, &size);
  MPI_Type_get_extent(type, &lower, &extent);
  count = bytes < extent ? 1 : bytes / extent;
  size_t used = (count * extent + 255) / 128 * 128 * spread;
  out = filled(used, rank, size, extent);
  in = filled(used, rank + 2, size, extent);
  other = filled(used, rank + 4, size, extent);
  begin();
  seconds_for(2, call);
  end();
  long long result = digest(other, used, digest(in, used, 0));
  begin();
  double micros = micros_per_call(call);
  end();
  if (rank == 1) printf("%s/%d\t%f\t%lld\n", name, bytes, micros, result);
  free(out), free(in), free(other);
}

/* These use GCC's nested functions, so that a case is one line. */
#define EACH_SIZE(name, item, ...)                                             \
  {                                                                            \
    void call(int root) { __VA_ARGS__; }                                       \
    for (int s = 0; s < size_count; s++) measure(name, item, atoi(sizes[s]), call); \
  }

#define ONE_SIZE(name, bytes, ...)           \
  {                                          \
    void call(int root) { __VA_ARGS__; }     \
    measure(name, MPI_INT64_T, bytes, call); \
  }
