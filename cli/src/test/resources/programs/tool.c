/* A profiling tool: it counts the reductions. */
#include <mpi.h>
#include <stdio.h>

static int reductions;

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  reductions++;
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Finalize(void) {
  printf("the tool saw %d\n", reductions);
  return PMPI_Finalize();
}
