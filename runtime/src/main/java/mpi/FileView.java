package mpi;

/** The part of a file that a rank sees, and how its data is represented. */
public final class FileView {
  private final long disp;
  private final Datatype etype;
  private final Datatype filetype;
  private final String datarep;

  public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
    this.disp = disp;
    this.etype = etype;
    this.filetype = filetype;
    this.datarep = datarep;
  }

  /** The byte at which the view starts. */
  public long getDisp() {
    return disp;
  }

  /** The unit of access. */
  public Datatype getEType() {
    return etype;
  }

  /** The pattern that repeats along the file. */
  public Datatype getFileType() {
    return filetype;
  }

  /** The name of the data representation. */
  public String getDataRep() {
    return datarep;
  }
}
