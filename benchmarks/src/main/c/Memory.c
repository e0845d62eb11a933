/* Prints rank 0's memory in MiB, after its start and after enough work for a JIT compiler to have run. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static void report(const char *when) {
  /* Pss divides each shared page, such as those of libraries, among the processes that map it. */
  static const char *const FIELDS[][2] = {{"Anonymous:", "private"}, {"Pss:", "with its part of what is shared"}};
  char line[256];
  FILE *sums = fopen("/proc/self/smaps_rollup", "r");
  while (fgets(line, sizeof line, sums)) {
    for (int i = 0; i < 2; i++) {
      long kib;
      size_t length = strlen(FIELDS[i][0]);
      if (strncmp(line, FIELDS[i][0], length) == 0 && sscanf(line + length, "%ld", &kib) == 1) {
        printf("%s, %s\t%.1f\t\n", when, FIELDS[i][1], kib / 1024.0);
      }
    }
  }
  fclose(sums);
}

int main(int argc, char **argv) {
  static double from[1 << 15], to[1 << 15];
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) report("after MPI_Init");
  for (int step = 0; step < 200000; step++) {
    int count = step % 100 == 0 ? 1 << 15 : 1;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(to, count, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(from, count, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Allreduce(from, to, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) report("after 200,000 steps");
  return MPI_Finalize();
}
