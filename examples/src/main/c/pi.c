/* Computes pi with one reduction, under any MPI library: mpicc pi.c -o pi */
#include <mpi.h>
#include <stdio.h>

enum { SLICES = 1000000 };

/* This rank's slices of the area under 4 / (1 + x * x) between 0 and 1. */
static double share_of_area(int rank, int size) {
  double area = 0;
  for (int slice = rank; slice < SLICES; slice += size) {
    double x = (slice + 0.5) / SLICES;
    area += 4 / (1 + x * x) / SLICES;
  }
  return area;
}

/* Whether this is the first of the ranks that share its memory. */
static int is_first_on_host(void) {
  MPI_Comm host;
  int place;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &place);
  MPI_Comm_free(&host);
  return place == 0;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  double mine[] = {share_of_area(rank, size), is_first_on_host()};
  double sums[2];
  MPI_Reduce(mine, sums, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("pi is about %.10f (%d ranks on %.0f hosts)\n", sums[0], size, sums[1]);
  }

  MPI_Finalize();
  return 0;
}
