/* The twin of dev.rankwire.benchmarks.operations, with the same arguments and cases. */
#include "cases.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { STREAMED = 16, ORIGIN = 1, TARGET = 0 };

static const char *transport, *folder;
static MPI_Request requests[STREAMED];
static MPI_Datatype shape;
static int shapes;

static void message(int from, int items, MPI_Datatype item) {
  if (rank == from) MPI_Send(out, items, item, 1 - rank, 0, WORLD);
  else MPI_Recv(in, items, item, from, 0, WORLD, IGNORE);
}

static void stream(int from) {
  for (int i = 0; i < STREAMED; i++) {
    if (rank == from) MPI_Isend(out, count, type, 1 - rank, 0, WORLD, &requests[i]);
    else MPI_Irecv(in, count, type, from, 0, WORLD, &requests[i]);
  }
  MPI_Waitall(STREAMED, requests, MPI_STATUSES_IGNORE);
}

static void make_requests(void) {
  MPI_Recv_init(in, count, type, 1 - rank, 0, WORLD, &requests[0]);
  MPI_Send_init(out, count, type, 1 - rank, 0, WORLD, &requests[1]);
}
static void free_requests(void) { MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]); }

static void messages(void) {
  EACH_SIZE("latency", MPI_DOUBLE, message(root, count, type));
  EACH_SIZE("16 messages", MPI_DOUBLE, stream(root));
  EACH_SIZE("sendrecv", MPI_DOUBLE, MPI_Sendrecv(out, count, type, 1 - rank, 0, in, count, type, 1 - rank, 0, WORLD, IGNORE));
  EACH_SIZE("probe", MPI_DOUBLE, if (rank != root) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); message(root, count, type));
  begin = make_requests, end = free_requests;
  EACH_SIZE("persistent", MPI_DOUBLE, MPI_Startall(2, requests); MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
}

static void threads(void) {
  EACH_SIZE("latency, threads", MPI_DOUBLE, message(root, count, type));
  EACH_SIZE("16 messages, threads", MPI_DOUBLE, stream(root));
  EACH_SIZE("allreduce, threads", MPI_DOUBLE, MPI_Allreduce(out, in, count, type, MPI_SUM, WORLD));
}

static void vector(int length, int stride) {
  MPI_Type_vector((count + length - 1) / length, length, stride, type, &shape);
}

static void face(void) {
  int rows = (count + 15) / 16;
  MPI_Type_create_subarray(3, (int[]){rows, 18, 4}, (int[]){rows, 16, 1}, (int[]){0, 1, 1}, MPI_ORDER_C, type, &shape);
}

static void indexed(void) {
  int *places = malloc(count * sizeof *places);
  for (int i = 0; i < count; i++) places[i] = 4 * i + (int)((int64_t)i * i % 7 % 3);
  MPI_Type_create_indexed_block(count, 1, places, type, &shape);
  free(places);
}

static void structs(void) {
  MPI_Datatype fields, types[] = {MPI_DOUBLE, MPI_INT, MPI_BYTE};
  MPI_Type_create_struct(3, (int[]){3, 1, 1}, (MPI_Aint[]){0, 32, 40}, types, &fields);
  MPI_Type_create_resized(fields, 0, 48, &shape);
  MPI_Type_free(&fields);
  shapes = (count + 28) / 29;
}

static void free_shape(void) { MPI_Type_free(&shape); }

#define SHAPE(name, item, room, ...)                                          \
  {                                                                           \
    void make(void) { shapes = 1, __VA_ARGS__, MPI_Type_commit(&shape); }     \
    begin = make, end = free_shape, spread = room;                            \
    EACH_SIZE(name, item, message(root, shapes, shape));                      \
  }

static void datatypes(void) {
  SHAPE("every other", MPI_DOUBLE, 2, vector(1, 2));
  SHAPE("every 13th", MPI_DOUBLE, 13, vector(1, 13));
  SHAPE("3 of 5", MPI_FLOAT, 2, vector(3, 5));
  SHAPE("16 of 24", MPI_DOUBLE, 2, vector(16, 24));
  SHAPE("face", MPI_DOUBLE, 5, face());
  SHAPE("indexed", MPI_DOUBLE, 4, indexed());
  SHAPE("struct", MPI_BYTE, 2, structs());
}

/* The v forms give rank 0 half as many items as rank 1. */
static int counts[2], own[2], places[2], offsets[2];
static void make_counts(void) {
  counts[0] = (count + 1) / 2, counts[1] = count;
  own[0] = own[1] = counts[rank];
  places[1] = count, offsets[1] = count * sizeof(double);
}

static void collectives(void) {
  static MPI_Datatype types[2];
  static MPI_Comm line;
  types[0] = types[1] = MPI_DOUBLE;
  MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
  begin = make_counts;
  ONE_SIZE("barrier", 0, MPI_Barrier(WORLD));
  EACH_SIZE("bcast", MPI_DOUBLE, MPI_Bcast(rank == root ? out : in, count, type, root, WORLD));
  EACH_SIZE("gather", MPI_DOUBLE, MPI_Gather(out, count, type, in, count, type, root, WORLD));
  EACH_SIZE("gatherv", MPI_DOUBLE, MPI_Gatherv(out, own[0], type, in, counts, places, type, root, WORLD));
  EACH_SIZE("scatter", MPI_DOUBLE, MPI_Scatter(out, count, type, in, count, type, root, WORLD));
  EACH_SIZE("scatterv", MPI_DOUBLE, MPI_Scatterv(out, counts, places, type, in, own[0], type, root, WORLD));
  EACH_SIZE("allgather", MPI_DOUBLE, MPI_Allgather(out, count, type, in, count, type, WORLD));
  EACH_SIZE("allgatherv", MPI_DOUBLE, MPI_Allgatherv(out, own[0], type, in, counts, places, type, WORLD));
  EACH_SIZE("alltoall", MPI_DOUBLE, MPI_Alltoall(out, count, type, in, count, type, WORLD));
  EACH_SIZE("alltoallv", MPI_DOUBLE, MPI_Alltoallv(out, counts, places, type, in, own, places, type, WORLD));
  EACH_SIZE("alltoallw", MPI_DOUBLE, MPI_Alltoallw(out, counts, offsets, types, in, own, offsets, types, WORLD));
  EACH_SIZE("reduce", MPI_DOUBLE, MPI_Reduce(out, in, count, type, MPI_SUM, root, WORLD));
  EACH_SIZE("allreduce", MPI_DOUBLE, MPI_Allreduce(out, in, count, type, MPI_SUM, WORLD));
  EACH_SIZE("allreduce in place", MPI_DOUBLE, MPI_Allreduce(MPI_IN_PLACE, in, count, type, MPI_SUM, WORLD));
  EACH_SIZE("iallreduce", MPI_DOUBLE, MPI_Iallreduce(out, in, count, type, MPI_SUM, WORLD, requests); MPI_Wait(requests, IGNORE));
  EACH_SIZE("reduce-scatter", MPI_DOUBLE, MPI_Reduce_scatter(out, in, counts, type, MPI_SUM, WORLD));
  EACH_SIZE("reduce-scatter-block", MPI_DOUBLE, MPI_Reduce_scatter_block(out, in, count, type, MPI_SUM, WORLD));
  EACH_SIZE("scan", MPI_DOUBLE, MPI_Scan(out, in, count, type, MPI_SUM, WORLD));
  EACH_SIZE("exscan", MPI_DOUBLE, MPI_Exscan(out, in, count, type, MPI_SUM, WORLD));
  EACH_SIZE("neighbor allgather", MPI_DOUBLE, MPI_Neighbor_allgather(out, count, type, in, count, type, line));
  EACH_SIZE("neighbor alltoall", MPI_DOUBLE, MPI_Neighbor_alltoall(out, count, type, in, count, type, line));
}

static void add(void *from, void *to, int *length, MPI_Datatype *unused) {
  for (int i = 0; i < *length; i++) ((double *)to)[i] += ((double *)from)[i];
}

#define REDUCTION(name, item, op) EACH_SIZE(name, item, MPI_Allreduce(out, in, count, type, op, WORLD))

static void reductions(void) {
  static MPI_Op user;
  MPI_Op_create(add, 1, &user);
  REDUCTION("max of doubles", MPI_DOUBLE, MPI_MAX);
  REDUCTION("product of doubles", MPI_DOUBLE, MPI_PROD);
  REDUCTION("sum of floats", MPI_FLOAT, MPI_SUM);
  REDUCTION("sum of longs", MPI_INT64_T, MPI_SUM);
  REDUCTION("sum of ints", MPI_INT32_T, MPI_SUM);
  REDUCTION("min of shorts", MPI_INT16_T, MPI_MIN);
  REDUCTION("xor of chars", MPI_UINT16_T, MPI_BXOR);
  REDUCTION("max of bytes", MPI_INT8_T, MPI_MAX);
  REDUCTION("and of booleans", MPI_C_BOOL, MPI_LAND);
  REDUCTION("sum of complex", MPI_C_DOUBLE_COMPLEX, MPI_SUM);
  REDUCTION("maxloc of doubles", MPI_DOUBLE_INT, MPI_MAXLOC);
  REDUCTION("minloc of ints", MPI_2INT, MPI_MINLOC);
  REDUCTION("user's sum", MPI_DOUBLE, user);
  EACH_SIZE("local sum", MPI_DOUBLE, MPI_Reduce_local(out, in, count, type, MPI_SUM));
}

static MPI_Win window;
static int allocated, locked;
static void *memory;

static void open_window(void) {
  MPI_Aint bytes = 16 * (MPI_Aint)count;
  if (allocated) MPI_Win_allocate(bytes, 8, MPI_INFO_NULL, WORLD, &memory, &window);
  else MPI_Win_create(memory = malloc(bytes), bytes, 8, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  memcpy(memory, other, bytes);
  MPI_Win_unlock(rank, window);
  MPI_Barrier(WORLD);
  if (locked) MPI_Win_lock_all(0, window);
  vector(1, 2);
  MPI_Type_commit(&shape);
}

static void close_window(void) {
  if (locked) MPI_Win_unlock_all(window);
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, TARGET, 0, window);
  MPI_Get(other, 2 * count, type, TARGET, 0, 2 * count, type, window);
  MPI_Win_unlock(TARGET, window);
  MPI_Win_free(&window);
  if (!allocated) free(memory);
  free_shape();
}

static void put(void) { MPI_Put(out, count, type, TARGET, 0, count, type, window); }
static void get(void) { MPI_Get(in, count, type, TARGET, 0, count, type, window); }

#define FLUSHED(...) if (rank == ORIGIN) __VA_ARGS__, MPI_Win_flush(TARGET, window)

static void windows(void) {
  static MPI_Group all, peer;
  MPI_Comm_group(WORLD, &all);
  MPI_Group_excl(all, 1, &rank, &peer);
  begin = open_window, end = close_window, locked = 1;
  EACH_SIZE("put, program's memory", MPI_DOUBLE, FLUSHED(put()));
  EACH_SIZE("get, program's memory", MPI_DOUBLE, FLUSHED(get()));
  allocated = strcmp(transport, "shm") == 0;
  EACH_SIZE("put", MPI_DOUBLE, FLUSHED(put()));
  EACH_SIZE("get", MPI_DOUBLE, FLUSHED(get()));
  EACH_SIZE("strided put", MPI_DOUBLE, FLUSHED(MPI_Put(out, count, type, TARGET, 0, 1, shape, window)));
  EACH_SIZE("accumulate", MPI_DOUBLE, FLUSHED(MPI_Accumulate(out, count, type, TARGET, 0, count, type, MPI_SUM, window)));
  ONE_SIZE("fetch-and-op", 8, FLUSHED(MPI_Fetch_and_op(out, in, type, TARGET, 0, MPI_SUM, window)));
  ONE_SIZE("compare-and-swap", 8, FLUSHED(MPI_Compare_and_swap(out, other, in, type, TARGET, 0, window)));
  locked = 0;
  ONE_SIZE("lock, put, unlock", 8, if (rank == ORIGIN) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, TARGET, 0, window), put(), MPI_Win_unlock(TARGET, window));
  ONE_SIZE("put between fences", 8, MPI_Win_fence(0, window); if (rank == ORIGIN) put(); MPI_Win_fence(MPI_MODE_NOSUCCEED, window));
  ONE_SIZE("start, put, complete", 8, if (rank == ORIGIN) MPI_Win_start(peer, 0, window), put(), MPI_Win_complete(window);
           else MPI_Win_post(peer, 0, window), MPI_Win_wait(window));
  begin = end = nothing;
  ONE_SIZE("allocate and free", 8, MPI_Win_allocate(8, 8, MPI_INFO_NULL, WORLD, &memory, &window); MPI_Win_free(&window));
}

static MPI_File file;
static MPI_Offset place;
static int interleaved;

static void open_file(void) {
  char path[4096];
  snprintf(path, sizeof path, "%s/operations.bin", folder);
  MPI_File_open(WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
}

static void fill_file(void) {
  open_file();
  MPI_Type_create_resized(type, 0, interleaved ? 16 : 8, &shape);
  MPI_Type_commit(&shape);
  MPI_File_set_view(file, interleaved ? 8 * rank : 0, type, shape, "native", MPI_INFO_NULL);
  place = interleaved ? 0 : rank * count;
  MPI_File_write_at_all(file, place, other, count, type, IGNORE);
}

static void close_file(void) {
  MPI_File_read_at_all(file, place, other, count, type, IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(WORLD);
  free_shape();
}

static void files(void) {
  ONE_SIZE("open and close", 0, open_file(); MPI_File_close(&file); MPI_Barrier(WORLD));
  begin = fill_file, end = close_file;
  EACH_SIZE("write", MPI_DOUBLE, MPI_File_write_at(file, place, out, count, type, IGNORE));
  EACH_SIZE("read", MPI_DOUBLE, MPI_File_read_at(file, place, in, count, type, IGNORE));
  EACH_SIZE("write all", MPI_DOUBLE, MPI_File_write_at_all(file, place, out, count, type, IGNORE));
  interleaved = 1;
  EACH_SIZE("write all, interleaved", MPI_DOUBLE, MPI_File_write_at_all(file, place, out, count, type, IGNORE));
  EACH_SIZE("read all, interleaved", MPI_DOUBLE, MPI_File_read_at_all(file, place, in, count, type, IGNORE));
}

#define COMMUNICATOR(name, ...) ONE_SIZE(name, 0, MPI_Comm made; __VA_ARGS__; MPI_Comm_free(&made))

static void communicators(void) {
  static MPI_Group all;
  MPI_Comm_group(WORLD, &all);
  COMMUNICATOR("dup", MPI_Comm_dup(WORLD, &made));
  COMMUNICATOR("split", MPI_Comm_split(WORLD, 0, -rank, &made));
  COMMUNICATOR("split by type", MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made));
  COMMUNICATOR("create", MPI_Comm_create(WORLD, all, &made));
  COMMUNICATOR("cartesian", MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){1}, 0, &made));
  COMMUNICATOR("intercommunicator", MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - rank, 0, &made));
  COMMUNICATOR("dup and allreduce", MPI_Comm_dup(WORLD, &made); MPI_Allreduce(out, in, 1, type, MPI_SUM, made));
}

#define GROUP(name) if (strcmp(group, #name) == 0) name()

int main(int argc, char **argv) {
  int provided;
  group = argv[2], transport = argv[3], folder = argv[4], sizes = argv + 6, size_count = argc - 6;
  if (regcomp(&wanted, argv[5], REG_EXTENDED | REG_NOSUB) != 0) return 2;
  MPI_Init_thread(&argc, &argv, strcmp(group, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
  MPI_Comm_rank(WORLD, &rank);
  GROUP(messages);
  GROUP(threads);
  GROUP(datatypes);
  GROUP(collectives);
  GROUP(reductions);
  GROUP(windows);
  GROUP(files);
  GROUP(communicators);
  return MPI_Finalize();
}
