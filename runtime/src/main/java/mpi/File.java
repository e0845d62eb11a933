package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.AccessMode;
import dev.rankwire.runtime.io.FileCall;
import dev.rankwire.runtime.io.FilePosition;
import dev.rankwire.runtime.io.MemoryItems;
import dev.rankwire.runtime.io.OpenFile;
import dev.rankwire.runtime.io.StoredTypes;
import dev.rankwire.runtime.io.ViewMap;
import dev.rankwire.runtime.io.Whence;
import dev.rankwire.runtime.memory.Pointer;
import dev.rankwire.runtime.memory.Region;
import java.nio.Buffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together. Offsets count etypes of the view,
 * and sizes and displacements count bytes. A collective call that fails does so on every rank, with
 * the same error class. Errors are thrown, unless another handler is set.
 */
public final class File {
  private static volatile Errhandler defaultErrhandler = Errhandler.RETURN;

  /**
   * Stands for no file. Its errors go to the {@linkplain #getDefaultErrhandler default handler}.
   */
  public static final File NULL = new File();

  /** The file's own communicator, whose error handler defers to the file's. */
  private final Intracomm comm = new Intracomm();

  private volatile Errhandler errhandler = defaultErrhandler;
  private volatile @Nullable OpenFile open;
  private volatile Supplier<FileView> view = () -> new FileView(0, MPI.BYTE, MPI.BYTE, "native");
  private volatile StoredTypes stored = StoredTypes.NATIVE;
  private volatile @Nullable Split split;

  /** A split collective between its two calls. */
  private record Split(String name, @Nullable Object buffer, Request request) {}

  private File() {}

  /** Collective: opens a file. {@code amode} is made of the {@code MPI.MODE_} constants. */
  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  /** Collective: opens a file, with hints. */
  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    Intracomm own = Comm.intra(comm, "a file").split(this.comm, 0, comm.getRank());
    own.setErrhandler(Errhandler.create((_, error) -> errhandler.handle(this, own, error)));
    try {
      open =
          own.call(
              () ->
                  OpenFile.open(
                      own.membership(),
                      own.state().progress,
                      () -> own.state().recovery.revoke(own.membership()),
                      Objects.requireNonNullElse(filename, ""),
                      new AccessMode(amode),
                      () -> Info.hints(info)));
    } finally {
      if (open == null) {
        own.free();
      }
    }
  }

  /** Collective: finishes outstanding calls, puts the data on the storage device, and closes. */
  public void close() throws MPIException {
    run(
        file -> {
          try {
            file.close();
          } finally {
            open = null;
            split = null;
            comm.free();
          }
        });
  }

  /** True once closed. */
  public boolean isNull() {
    return open == null;
  }

  /** Deletes a file. It is not collective. */
  public static void delete(String filename) throws MPIException {
    delete(filename, MPI.INFO_NULL);
  }

  /** Deletes a file. No hint has an effect on that. */
  public static void delete(String filename, Info info) throws MPIException {
    withoutFile(() -> OpenFile.delete(Objects.requireNonNullElse(filename, "")));
  }

  /**
   * Makes a representation known to {@link #setView} in this process. It cannot be unregistered.
   */
  public static void registerDatarep(String datarep, DataRepresentation representation)
      throws MPIException {
    withoutFile(() -> DataRepresentations.register(datarep, representation));
  }

  /** Collective: cuts or extends the file. The pointers stay where they are. */
  public void setSize(long size) throws MPIException {
    run(file -> file.resize(size));
  }

  /** Collective: reserves storage for the first {@code size} bytes. It never shortens the file. */
  public void preallocate(long size) throws MPIException {
    run(file -> file.preallocate(size));
  }

  /** The file's size in bytes. */
  public long getSize() throws MPIException {
    return call(OpenFile::size);
  }

  /** The ranks that opened the file. */
  public Group getGroup() throws MPIException {
    return call(_ -> comm.getGroup());
  }

  /** The mode that the file was opened with. */
  public int getAMode() throws MPIException {
    return call(file -> file.mode().bits());
  }

  /** Collective: changes the hints that {@code info} names. */
  public void setInfo(Info info) throws MPIException {
    run(file -> file.setInfo(() -> Info.hints(info)));
  }

  /** The hints in use. */
  public Info getInfo() throws MPIException {
    return call(file -> Info.inForce(file.info()));
  }

  /** Collective: sets the part of the file that this rank sees, and moves both pointers to 0. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  /** The same, with hints. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    run(
        file -> {
          long current =
              file.mode().isSequential() ? file.positionOf(file.settledSharedPointer()) : disp;
          long start = disp == MPI.DISPLACEMENT_CURRENT ? current : disp;
          file.setView(
              () -> {
                Datatype.committed(etype);
                Datatype.committed(filetype);
                StoredTypes types = DataRepresentations.named(datarep);
                return new ViewMap(
                    start,
                    types.mapOf(Datatype.treeOf(etype)),
                    types.mapOf(Datatype.treeOf(filetype)),
                    datarep);
              },
              () -> Info.hints(info));
          Supplier<Datatype> unit = etype.retained();
          Supplier<Datatype> tile = filetype.retained();
          stored = DataRepresentations.named(datarep);
          view = () -> new FileView(start, handleOf(unit.get()), handleOf(tile.get()), datarep);
        });
  }

  /** The view. Its derived datatypes are new and committed, and the caller may free them. */
  public FileView getView() {
    return call(_ -> view.get());
  }

  /** Reads at an offset. */
  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return readAt(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status readAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return transfer(at(offset), reading(buf, count, type));
  }

  /** The nonblocking form of {@link #readAt}. */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAt(offset, buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iReadAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return finished(transfer(at(offset), reading(buf, count, type)));
  }

  /** Collective: reads at an offset. */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return readAtAll(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status readAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(at(offset), reading(buf, count, type)).waitStatus();
  }

  /** The nonblocking form of {@link #readAtAll}. */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAtAll(offset, buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iReadAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(at(offset), reading(buf, count, type));
  }

  /** Begins {@link #readAtAll}. */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    readAtAllBegin(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public void readAtAllBegin(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    begin("readAtAll", buf, () -> start(at(offset), reading(buf, count, type)));
  }

  /** Ends {@link #readAtAllBegin}, which was given the same buffer. */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return end("readAtAll", buf);
  }

  /** Writes at an offset. */
  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return writeAt(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status writeAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return transfer(at(offset), writing(buf, count, type));
  }

  /** The nonblocking form of {@link #writeAt}. */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAt(offset, buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iWriteAt(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return finished(transfer(at(offset), writing(buf, count, type)));
  }

  /** Collective: writes at an offset. */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return writeAtAll(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status writeAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(at(offset), writing(buf, count, type)).waitStatus();
  }

  /** The nonblocking form of {@link #writeAtAll}. */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAtAll(offset, buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iWriteAtAll(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return start(at(offset), writing(buf, count, type));
  }

  /** Begins {@link #writeAtAll}. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    writeAtAllBegin(offset, buf, (long) count, type);
  }

  /** The same for a long count. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, long count, Datatype type)
      throws MPIException {
    begin("writeAtAll", buf, () -> start(at(offset), writing(buf, count, type)));
  }

  /** Ends {@link #writeAtAllBegin}, which was given the same buffer. */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return end("writeAtAll", buf);
  }

  /** Reads at this rank's pointer. */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return read(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status read(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return transfer(OpenFile::atPointer, reading(buf, count, type));
  }

  /** The nonblocking form of {@link #read}. */
  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iRead(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iRead(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return finished(transfer(OpenFile::atPointer, reading(buf, count, type)));
  }

  /** Collective: reads at this rank's pointer. */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return readAll(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status readAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(OpenFile::atPointer, reading(buf, count, type)).waitStatus();
  }

  /** The nonblocking form of {@link #readAll}. */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadAll(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iReadAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(OpenFile::atPointer, reading(buf, count, type));
  }

  /** Begins {@link #readAll}. */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    readAllBegin(buf, (long) count, type);
  }

  /** The same for a long count. */
  public void readAllBegin(@Nullable Object buf, long count, Datatype type) throws MPIException {
    begin("readAll", buf, () -> start(OpenFile::atPointer, reading(buf, count, type)));
  }

  /** Ends {@link #readAllBegin}, which was given the same buffer. */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return end("readAll", buf);
  }

  /** Writes at this rank's pointer. */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return write(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status write(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return transfer(OpenFile::atPointer, writing(buf, count, type));
  }

  /** The nonblocking form of {@link #write}. */
  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWrite(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iWrite(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return finished(transfer(OpenFile::atPointer, writing(buf, count, type)));
  }

  /** Collective: writes at this rank's pointer. */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return writeAll(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status writeAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(OpenFile::atPointer, writing(buf, count, type)).waitStatus();
  }

  /** The nonblocking form of {@link #writeAll}. */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteAll(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iWriteAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return start(OpenFile::atPointer, writing(buf, count, type));
  }

  /** Begins {@link #writeAll}. */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    writeAllBegin(buf, (long) count, type);
  }

  /** The same for a long count. */
  public void writeAllBegin(@Nullable Object buf, long count, Datatype type) throws MPIException {
    begin("writeAll", buf, () -> start(OpenFile::atPointer, writing(buf, count, type)));
  }

  /** Ends {@link #writeAllBegin}, which was given the same buffer. */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return end("writeAll", buf);
  }

  /** Reads at the shared pointer. */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return readShared(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status readShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return transfer(OpenFile::atSharedPointer, reading(buf, count, type));
  }

  /** The nonblocking form of {@link #readShared}. */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadShared(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iReadShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return finished(transfer(OpenFile::atSharedPointer, reading(buf, count, type)));
  }

  /** Collective: reads at the shared pointer, in the order of the ranks. */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return readOrdered(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status readOrdered(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return ordered(reading(buf, count, type)).waitStatus();
  }

  /** Begins {@link #readOrdered}. */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    readOrderedBegin(buf, (long) count, type);
  }

  /** The same for a long count. */
  public void readOrderedBegin(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    begin("readOrdered", buf, () -> ordered(reading(buf, count, type)));
  }

  /** Ends {@link #readOrderedBegin}, which was given the same buffer. */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return end("readOrdered", buf);
  }

  /** Writes at the shared pointer. */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return writeShared(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status writeShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return transfer(OpenFile::atSharedPointer, writing(buf, count, type));
  }

  /** The nonblocking form of {@link #writeShared}. */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteShared(buf, (long) count, type);
  }

  /** The same for any buffer and a long count. */
  public Request iWriteShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return finished(transfer(OpenFile::atSharedPointer, writing(buf, count, type)));
  }

  /** Collective: writes at the shared pointer, in the order of the ranks. */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return writeOrdered(buf, (long) count, type);
  }

  /** The same for a long count. */
  public Status writeOrdered(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return ordered(writing(buf, count, type)).waitStatus();
  }

  /** Begins {@link #writeOrdered}. */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    writeOrderedBegin(buf, (long) count, type);
  }

  /** The same for a long count. */
  public void writeOrderedBegin(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    begin("writeOrdered", buf, () -> ordered(writing(buf, count, type)));
  }

  /** Ends {@link #writeOrderedBegin}, which was given the same buffer. */
  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return end("writeOrdered", buf);
  }

  /** Moves this rank's pointer. {@code whence} is one of the {@code MPI.SEEK_} constants. */
  public void seek(long offset, int whence) throws MPIException {
    run(file -> file.seek(offset, originOf(whence)));
  }

  /** This rank's pointer. */
  public long getPosition() throws MPIException {
    return call(OpenFile::pointer);
  }

  /** The byte of the file that an offset in the view stands for. */
  public long getByteOffset(long offset) throws MPIException {
    return call(file -> file.positionOf(offset));
  }

  /** Collective: moves the shared pointer. */
  public void seekShared(long offset, int whence) throws MPIException {
    run(file -> file.seekShared(offset, () -> originOf(whence)));
  }

  /** The shared pointer. */
  public long getPositionShared() throws MPIException {
    return call(OpenFile::sharedPointer);
  }

  /** A datatype's extent in the file, in the unit of {@link Datatype#getExtent}. */
  public int getTypeExtent(Datatype type) throws MPIException {
    return MPI.narrowed(getTypeExtentBytes(type) / type.base().bytes());
  }

  /** A datatype's extent in the file, in bytes. */
  public long getTypeExtentBytes(Datatype type) throws MPIException {
    return call(_ -> stored.mapOf(Datatype.treeOf(type)).extent());
  }

  /** Collective: whether each read and write happens as a whole, before or after any other. */
  public void setAtomicity(boolean atomicity) throws MPIException {
    run(file -> file.setAtomic(atomicity));
  }

  /** Whether the file is in atomic mode. */
  public boolean getAtomicity() throws MPIException {
    return call(OpenFile::isAtomic);
  }

  /** Collective: puts every rank's writes on the storage device. */
  public void sync() throws MPIException {
    run(OpenFile::sync);
  }

  /** Sets a predefined handler, or one from {@link Errhandler#createForFiles}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    if (this == NULL) {
      setDefaultErrhandler(errhandler);
    } else {
      run(_ -> this.errhandler = Errhandler.checkForFiles(errhandler));
    }
  }

  /** The file's error handler. */
  public Errhandler getErrhandler() throws MPIException {
    return this == NULL ? defaultErrhandler : call(_ -> errhandler);
  }

  /** Calls the file's error handler with an error code. */
  public void callErrhandler(int errorCode) throws MPIException {
    if (this == NULL) {
      defaultErrhandler.handle(this, MPI.fallback(), Errhandler.errorOf(errorCode));
    } else {
      run(_ -> comm.callErrhandler(errorCode));
    }
  }

  /** Sets the handler that files start with, and that errors with no open file go to. */
  public static void setDefaultErrhandler(Errhandler errhandler) throws MPIException {
    withoutFile(() -> defaultErrhandler = Errhandler.checkForFiles(errhandler));
  }

  /** At first {@link MPI#ERRORS_RETURN}. */
  public static Errhandler getDefaultErrhandler() {
    return defaultErrhandler;
  }

  private Supplier<MemoryItems> reading(@Nullable Object buf, long count, Datatype type) {
    return () ->
        stored.items(
            false, Buffers.target(new Region(), buf, count, type), count, Datatype.treeOf(type));
  }

  private Supplier<MemoryItems> writing(@Nullable Object buf, long count, Datatype type) {
    return () ->
        stored.items(
            true, Buffers.source(new Region(), buf, count, type), count, Datatype.treeOf(type));
  }

  private static Function<OpenFile, FilePosition> at(long offset) {
    return file -> file.at(offset);
  }

  private Status transfer(Function<OpenFile, FilePosition> place, Supplier<MemoryItems> items) {
    return FileRequest.statusOf(call(file -> file.transfer(place.apply(file), items.get())));
  }

  private Request finished(Status status) {
    return new FileRequest(comm, CompletedOperation.SEND, () -> status.getCountLong(MPI.BYTE));
  }

  private Request start(Function<OpenFile, FilePosition> place, Supplier<MemoryItems> items) {
    return requestFor(call(file -> file.start(place.apply(file), items)));
  }

  private Request ordered(Supplier<MemoryItems> items) {
    return requestFor(call(file -> file.startOrdered(items)));
  }

  private Request requestFor(FileCall started) {
    return new FileRequest(comm, started, started::bytes);
  }

  private void begin(String name, @Nullable Object buf, Supplier<Request> start) {
    Split active = split;
    if (active != null) {
      throw comm.fail(
          new MpiFailure(
              ErrorClass.REQUEST,
              "a file has one split collective at a time; call " + active.name() + "End first"));
    }
    // A pointer is reused from call to call, so it tells nothing.
    split = new Split(name, buf instanceof Pointer ? null : buf, start.get());
  }

  private Status end(String name, @Nullable Object buf) {
    Request request =
        call(
            _ -> {
              Split active = split;
              if (active == null || !active.name().equals(name)) {
                throw new MpiFailure(ErrorClass.REQUEST, name + "Begin has not been called");
              } else if (active.buffer() != null && !Buffers.isSame(active.buffer(), buf)) {
                throw new MpiFailure(ErrorClass.BUFFER, name + "Begin was given another buffer");
              }
              split = null;
              return active.request();
            });
    return request.waitStatus();
  }

  private <T> T call(Function<OpenFile, T> body) {
    if (comm.isNull()) {
      throw fail(notOpen());
    }
    return comm.call(
        () -> {
          OpenFile file = open;
          if (file == null) {
            throw notOpen();
          }
          return body.apply(file);
        });
  }

  private void run(Consumer<OpenFile> body) {
    call(
        file -> {
          body.accept(file);
          return file;
        });
  }

  private static MpiFailure notOpen() {
    return new MpiFailure(ErrorClass.FILE, "the file is not open");
  }

  private static void withoutFile(Runnable body) {
    try {
      body.run();
    } catch (MpiFailure e) {
      throw NULL.fail(e);
    }
  }

  /** Gives a failure to the file's handler, and returns what the caller must throw. */
  MPIException fail(MpiFailure failure) {
    if (this != NULL) {
      return comm.fail(failure);
    }
    MPIException error = MPIException.of(failure);
    defaultErrhandler.handle(this, MPI.fallback(), error);
    return error;
  }

  private static Datatype handleOf(Datatype type) {
    if (type.getCombiner() == Datatype.Combiner.NAMED) {
      return type;
    }
    Datatype copy = Datatype.createContiguous(1, type).getContents().datatypes().getFirst();
    copy.commit();
    return copy;
  }

  private static Whence originOf(int whence) {
    return switch (whence) {
      case MPI.SEEK_SET -> Whence.START;
      case MPI.SEEK_CUR -> Whence.CURRENT;
      case MPI.SEEK_END -> Whence.END;
      default ->
          throw new MpiFailure(ErrorClass.ARG, whence + " is not SEEK_SET, SEEK_CUR or SEEK_END");
    };
  }
}
