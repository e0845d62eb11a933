package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random views, read and written alone and together, against a list of each byte's position. */
class FileViewPropertyTest {
  private static final int RANKS = 3;
  private static final int TRIALS = 120;
  private static final int TILES = 3;

  @TempDir Path folder;

  /** A view's first tiles, and a range of their bytes. */
  @SuppressWarnings("ArrayRecordComponent") // Cases are never compared.
  private record Case(
      Datatype filetype, long displacement, int[] positions, int from, byte[] data) {
    static Case random(Random random, boolean ascending) {
      while (true) {
        NaiveType type = NaiveType.random(random, 1 + random.nextInt(3));
        if (type.size() == 0 || type.size() > 300 || type.trueLb() < 0 || type.extent() <= 0) {
          continue;
        }
        int displacement = random.nextInt(20);
        int[] positions =
            type.items(displacement, TILES).stream()
                .flatMapToInt(
                    entry -> IntStream.range((int) entry.at(), (int) entry.at() + entry.bytes()))
                .toArray();
        if (!ascending
            || IntStream.range(1, positions.length)
                .allMatch(i -> positions[i - 1] < positions[i])) {
          int from = random.nextInt(positions.length / 2);
          byte[] data = new byte[random.nextInt(positions.length - from + 1)];
          random.nextBytes(data);
          type.type().commit();
          return new Case(type.type(), displacement, positions, from, data);
        }
      }
    }

    byte[] readFrom(byte[] file) {
      int count = 0;
      byte[] found = new byte[data.length];
      for (; count < data.length && positions[from + count] < file.length; count++) {
        found[count] = file[positions[from + count]];
      }
      return Arrays.copyOf(found, count);
    }

    byte[] writeTo(byte[] file) {
      int end = data.length == 0 ? 0 : positions[from + data.length - 1] + 1;
      byte[] after = Arrays.copyOf(file, Math.max(file.length, end));
      for (int i = 0; i < data.length; i++) {
        after[positions[from + i]] = data[i];
      }
      return after;
    }
  }

  /** The same on every rank. Where views overlap, both ways let the higher rank win. */
  @Test
  void writesLandWhereTheModelSays() {
    Path path = folder.resolve("written");
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1),
        MPI.THREAD_SINGLE,
        world -> {
          File file = new File(world, path.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
          byte[] model = {};
          for (int seed = 0; seed < TRIALS; seed++) {
            Random random = new Random(seed);
            List<Case> cases =
                Stream.generate(() -> Case.random(random, true)).limit(RANKS).toList();
            Case mine = cases.get(world.getRank());
            model = Arrays.copyOf(model, random.nextInt(100));
            file.setSize(model.length);
            setView(file, mine, random);
            if (seed % 2 == 0 && isAggregated(cases)) {
              file.writeAtAll(mine.from(), mine.data(), mine.data().length, MPI.BYTE);
            } else {
              for (int turn = 0; turn < RANKS; turn++) {
                if (turn == world.getRank()) {
                  file.writeAt(mine.from(), mine.data(), mine.data().length, MPI.BYTE);
                }
                world.barrier();
              }
            }
            for (Case each : cases) {
              model = each.writeTo(model);
            }
            assertThat(Files.readAllBytes(path)).as("seed %d", seed).isEqualTo(model);
            assertThat(file.getByteOffset(mine.from())).isEqualTo(mine.positions()[mine.from()]);
          }
          file.close();
        });
  }

  @Test
  void readsFindWhatTheModelSaysAndStopAtTheEnd() throws IOException {
    byte[] contents = new byte[150];
    new Random(1).nextBytes(contents);
    Path path = Files.write(folder.resolve("read"), contents);
    ApiJob.run(
        RANKS,
        world -> {
          File file = new File(world, path.toString(), MPI.MODE_RDONLY);
          for (int seed = 0; seed < TRIALS; seed++) {
            boolean ascending = seed % 3 != 0;
            Case mine = Case.random(new Random(seed * 31L + world.getRank()), ascending);
            setView(file, mine, new Random(seed));
            byte[] found = new byte[mine.data().length];
            Status status =
                seed % 2 == 0
                    ? file.readAtAll(mine.from(), found, found.length, MPI.BYTE)
                    : file.readAt(mine.from(), found, found.length, MPI.BYTE);
            byte[] expected = mine.readFrom(contents);
            assertThat(status.getCount(MPI.BYTE)).as("seed %d", seed).isEqualTo(expected.length);
            assertThat(found).as("seed %d", seed).isEqualTo(Arrays.copyOf(expected, found.length));
            long before =
                Arrays.stream(mine.positions()).filter(at -> at < contents.length).count();
            if (ascending && before < mine.positions().length) {
              file.seek(0, MPI.SEEK_END);
              assertThat(file.getPosition()).as("seed %d", seed).isEqualTo(before);
            }
          }
          file.close();
        });
  }

  /** With no holes anywhere, each rank writes for itself, and overlapping writes race. */
  private static boolean isAggregated(List<Case> cases) {
    return cases.stream()
        .anyMatch(
            one ->
                one.data().length > 0
                    && one.positions()[one.from() + one.data().length - 1]
                            - one.positions()[one.from()]
                        >= one.data().length);
  }

  /** Small windows make many rounds, and cut runs in the middle. */
  private static void setView(File file, Case view, Random random) {
    Info hints = new Info();
    hints.set("cb_buffer_size", Integer.toString(13 + random.nextInt(200)));
    hints.set("cb_nodes", Integer.toString(1 + random.nextInt(RANKS)));
    file.setView(view.displacement(), MPI.BYTE, view.filetype(), "native", hints);
  }
}
