/* The twin of Sweep.java for the C libraries. */
#include <string.h>

#include "rounds.h"

enum { MOST_BYTES = 64 << 20 };
static const int SIZES[] = {1, 8, 64, 512, 4 << 10, 32 << 10, 256 << 10, 2 << 20, 16 << 20, MOST_BYTES};

static signed char *out, *in, stamp;
static int bytes;

static void message(int from) {
  if (rank == from) MPI_Send(out, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
  else MPI_Recv(in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
static void bcast(int root) { MPI_Bcast(rank == root ? out : in, bytes, MPI_BYTE, root, MPI_COMM_WORLD); }
static void gather(int root) { MPI_Gather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, root, MPI_COMM_WORLD); }
static void scatter(int root) { MPI_Scatter(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, root, MPI_COMM_WORLD); }
static void allgather(int unused) { MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }
static void alltoall(int unused) { MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }
static void reduce(int root) { MPI_Reduce(out, in, bytes / 4, MPI_INT, MPI_MAX, root, MPI_COMM_WORLD); }
static void allreduce(int unused) { MPI_Allreduce(out, in, bytes / 4, MPI_INT, MPI_MAX, MPI_COMM_WORLD); }

static const struct {
  const char *name;
  void (*call)(int root);
  int least_bytes;
} CASES[] = {{"latency", message, 1},     {"bcast", bcast, 1},       {"gather", gather, 1},
             {"scatter", scatter, 1},     {"allgather", allgather, 1}, {"alltoall", alltoall, 1},
             {"reduce", reduce, 4},       {"allreduce", allreduce, 4}};

static void (*call)(int root);

static void both_roots(void) {
  out[0] = out[bytes] = ++stamp;
  call(0);
  call(1);
  expect(in[0], stamp);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  out = memset(aligned_alloc(4096, 2 * MOST_BYTES), 0, 2 * MOST_BYTES);
  in = memset(aligned_alloc(4096, 2 * MOST_BYTES), 0, 2 * MOST_BYTES);
  for (size_t c = 0; c < sizeof CASES / sizeof *CASES; c++) {
    call = CASES[c].call;
    for (size_t s = 0; s < sizeof SIZES / sizeof *SIZES; s++) {
      if ((bytes = SIZES[s]) < CASES[c].least_bytes) continue;
      double micros = micros_per_operation(both_roots);
      if (rank == 0) printf("%s/%d\t%f\n", CASES[c].name, bytes, micros);
    }
  }
  return MPI_Finalize();
}
