package dev.rankwire.benchmarks.operations;

import java.nio.file.Path;
import java.util.Objects;
import mpi.Checkpoint;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** Both ranks use one file, which stays in the page cache, or save and restore a checkpoint. */
final class FileCases {
  private final Intracomm world = MPI.COMM_WORLD;
  private final Cases c;
  private final Path folder;
  private @Nullable File file;
  private @Nullable Checkpoint checkpoint;
  private long place;

  FileCases(Cases cases, Path folder) {
    c = cases;
    this.folder = folder;
  }

  void files() {
    c.alone();
    c.oneSize("open and close", 0, _ -> close(open()));
    c.around(() -> fill(false), this::readBack);
    c.eachSize("write", _ -> file().writeAt(place, c.out, c.count, c.type));
    c.eachSize("read", _ -> file().readAt(place, c.in, c.count, c.type));
    c.eachSize("write all", _ -> file().writeAtAll(place, c.out, c.count, c.type));
    c.around(() -> fill(true), this::readBack);
    c.eachSize("write all, interleaved", _ -> file().writeAtAll(place, c.out, c.count, c.type));
    c.eachSize("read all, interleaved", _ -> file().readAtAll(place, c.in, c.count, c.type));
    c.spread = 1;
    c.around(this::saveFirst, () -> {});
    c.eachSize("save a checkpoint", _ -> Objects.requireNonNull(checkpoint).save());
    c.eachSize("restore a checkpoint", _ -> Objects.requireNonNull(checkpoint).restore());
    c.spread = 2;
  }

  private File file() {
    return Objects.requireNonNull(file);
  }

  private File open() {
    int mode = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
    return new File(world, folder.resolve("operations.bin").toString(), mode);
  }

  /** In a C library, one rank could open the file again before the other has deleted it. */
  private void close(File open) {
    open.close();
    world.barrier();
  }

  /** The ranks hold either its values in turn, or a half each. */
  private void fill(boolean interleaved) {
    file = open();
    Datatype tile = Datatype.createResized(c.type, 0, interleaved ? 16 : 8);
    tile.commit();
    file.setView(interleaved ? 8L * c.rank : 0, c.type, tile, "native");
    place = interleaved ? 0 : (long) c.rank * c.count;
    file.writeAtAll(place, c.other, c.count, c.type);
  }

  private void readBack() {
    file().readAtAll(place, c.other, c.count, c.type);
    close(file());
  }

  private void saveFirst() {
    checkpoint = Checkpoint.open(world, folder.resolve("saved")).register("values", c.other);
    checkpoint.save();
  }
}
