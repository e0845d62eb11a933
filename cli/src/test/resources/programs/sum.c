/* Sums the ranks' numbers and counts those that share memory. An argument selects an extra. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, size, sum, sharing;
  MPI_Comm pod;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char *extra = argc > 1 ? argv[1] : "";
  if (strcmp(extra, "abort") == 0 && rank == 1) MPI_Abort(MPI_COMM_WORLD, 42);
  if (strcmp(extra, "names") == 0) {
    char port[MPI_MAX_PORT_NAME] = "harbour";
    if (rank == 0) MPI_Publish_name("ocean", MPI_INFO_NULL, port);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
      port[0] = 0;
      MPI_Lookup_name("ocean", MPI_INFO_NULL, port);
      MPI_Unpublish_name("ocean", MPI_INFO_NULL, port);
      printf("found %s\n", port);
    }
  }
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &pod);
  MPI_Comm_size(pod, &sharing);
  if (rank == 0) printf("size %d sum %d sharing %d\n", size, sum, sharing);
  MPI_Comm_free(&pod);
  return MPI_Finalize();
}
