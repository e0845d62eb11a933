package mpi;

/** The version of the MPI standard. */
public final class Version {
  private final int version;
  private final int subVersion;

  Version(int version, int subVersion) {
    this.version = version;
    this.subVersion = subVersion;
  }

  /** The major version, such as 4 for MPI 4.1. */
  public int getVersion() {
    return version;
  }

  /** The minor version, such as 1 for MPI 4.1. */
  public int getSubVersion() {
    return subVersion;
  }
}
