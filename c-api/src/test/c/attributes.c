/* Attributes with callbacks, also as Fortran's bindings use them, and topologies. */
#include "check.h"

int MPII_Comm_set_attr(MPI_Comm, int, void *, int);
int MPII_Comm_get_attr(MPI_Comm, int, void *, int *, int);
void MPII_Keyval_set_proxy(int, void *, void *);

static long deleted;
static int refusal;

static int copy_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) {
  *(long *) out = (long) in + (long) state;
  *flag = 1;
  return refusal;
}

static int note(MPI_Comm comm, int key, void *value, void *state) {
  deleted = (long) value;
  return MPI_SUCCESS;
}

static int copy_proxy(MPI_Comm_copy_attr_function *copy, int comm, int key, void *state, int type, void *in, void *out, int *flag) {
  return copy(comm, key, (void *) 100, in, out, flag);
}

static int delete_proxy(MPI_Comm_delete_attr_function *delete, int comm, int key, int type, void *value, void *state) {
  return delete(comm, key, (void *) -(long) value, state);
}

static void attributes(void) {
  int key, flag, *number;
  long value, *place;
  MPI_Comm first, second;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_HOST, &number, &flag);
  CHECK(flag && *number == MPI_PROC_NULL);
  /* The pointer outlives the communicator that gave it. */
  int *of_copy;
  MPI_Comm_dup(MPI_COMM_WORLD, &first);
  MPI_Comm_get_attr(first, MPI_HOST, &of_copy, &flag);
  MPI_Comm_free(&first);
  CHECK(flag && of_copy == number);
  MPII_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB + 1, &value, &flag, 1);
  CHECK(flag && value >= 32767);
  CHECK_ERROR(MPI_ERR_KEYVAL, MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, NULL));
  CHECK_ERROR(MPI_ERR_KEYVAL, MPI_Comm_get_attr(MPI_COMM_WORLD, 0, &value, &flag));

  MPI_Comm_create_keyval(copy_next, note, &key, (void *) 1);
  MPI_Comm_dup(MPI_COMM_WORLD, &first);
  MPI_Comm_set_attr(first, key, NULL);
  MPI_Comm_dup(first, &second);
  MPI_Comm_get_attr(second, key, &value, &flag);
  CHECK(flag && value == 1);
  MPI_Comm_free(&second);
  CHECK(deleted == 1);
  refusal = MPI_ERR_QUOTA;
  CHECK_ERROR(MPI_ERR_QUOTA, MPI_Comm_dup(first, &second));
  CHECK(second == MPI_COMM_NULL);
  refusal = MPI_SUCCESS;

  MPII_Keyval_set_proxy(key, copy_proxy, delete_proxy);
  MPII_Comm_set_attr(first, key, (void *) 7, 1);
  MPI_Comm_dup(first, &second);
  MPI_Comm_get_attr(second, key, &place, &flag);
  CHECK(flag && *place == 107);
  MPI_Comm_free_keyval(&key);
  MPI_Comm_free(&second);
  CHECK(key == MPI_KEYVAL_INVALID && deleted == -107);

  MPI_Datatype type, copy;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &key, NULL);
  MPI_Type_contiguous(2, MPI_INT, &type);
  MPI_Type_set_attr(type, key, &key);
  MPI_Type_dup(type, &copy);
  MPI_Type_get_attr(copy, key, &number, &flag);
  CHECK(flag && number == &key);

  MPI_Win win;
  double part[3];
  MPI_Win_create(part, sizeof part, sizeof *part, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_get_attr(win, MPI_WIN_BASE, &place, &flag);
  CHECK(place == (void *) part);
  MPI_Win_get_attr(win, MPI_WIN_SIZE, &place, &flag);
  MPI_Win_get_attr(win, MPI_WIN_MODEL, &number, &flag);
  CHECK(*place == sizeof part && *number == MPI_WIN_UNIFIED);
  MPI_Win_free(&win);
}

static void topologies(int rank) {
  int dims[2] = {0, 0}, periods[2] = {1, 0}, coords[2], source, dest, kind, mapped;
  MPI_Comm grid, graph;
  MPI_Dims_create(RANKS, 2, dims);
  MPI_Cart_map(MPI_COMM_WORLD, 1, dims, periods, &mapped);
  CHECK(mapped == (rank < 2 ? rank : MPI_UNDEFINED));
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 1, &grid);
  MPI_Cart_get(grid, 2, dims, periods, coords);
  CHECK(dims[1] == 2 && periods[0] && !periods[1] && coords[0] == rank / 2 && coords[1] == rank % 2);
  MPI_Cart_shift(grid, 1, 1, &source, &dest);
  CHECK(source == (rank % 2 ? rank - 1 : MPI_PROC_NULL) && dest == (rank % 2 ? MPI_PROC_NULL : rank + 1));
  CHECK_ERROR(MPI_ERR_TOPOLOGY, MPI_Cart_rank(MPI_COMM_WORLD, coords, &mapped));

  int index[] = {1, 3, 4, 4}, edges[] = {1, 0, 2, 1}, neighbors[] = {-1, -1};
  MPI_Graph_create(MPI_COMM_WORLD, RANKS, index, edges, 0, &graph);
  MPI_Graph_neighbors(graph, 1, 1, neighbors);
  MPI_Topo_test(graph, &kind);
  CHECK(kind == MPI_GRAPH && neighbors[0] == 0 && neighbors[1] == -1);

  int next = (rank + 1) % RANKS, one = 1, weight = 10 + rank, in, out, weighted;
  MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &next, &weight, MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors(graph, 1, &source, &weight, 1, &dest, MPI_UNWEIGHTED);
  CHECK(dest == next && source == (rank + 3) % RANKS && weight == 10 + source);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 0, NULL, MPI_WEIGHTS_EMPTY, 0, NULL, MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
  CHECK(in == 0 && out == 0 && weighted);
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  attributes();
  topologies(rank);
  return MPI_Finalize();
}
