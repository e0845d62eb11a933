/* Rank 0 is late for a barrier. With an argument, each rank then waits for the other. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void exchange(int peer, int tag) {
  int value;
  MPI_Recv(&value, 1, MPI_INT, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("got %d\n", value);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  usleep(rank == 0 ? 500000 : 0);
  MPI_Barrier(MPI_COMM_WORLD);
  puts("met");
  if (argc > 1) {
    exchange(argv[1][0] == 'w' ? 99 : 1 - rank, 7);
  }
  return MPI_Finalize();
}
