package dev.rankwire.deviceplugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "vendors": null                                  | mlx5_0 mlx5_1 rxe2
          "vendors": ["15b3"]                              | mlx5_0 mlx5_1
          "vendors": ["0x15B3", "8086"]                    | mlx5_0 mlx5_1
          "vendors": ["8086"]                              | ''
          "drivers": ["mlx5_core"]                         | mlx5_0 mlx5_1
          "interfaces": ["eth1", "eth2"]                   | mlx5_1 rxe2
          "interfaces": ["bond0"]                          | mlx5_0
          "linkLayers": ["ethernet"]                       | mlx5_0 rxe2
          "linkLayers": ["Ethernet"], "vendors": ["15b3"]  | mlx5_0
          """)
  void selects(String selectors, String expected, @TempDir Path sys) throws IOException {
    var tree = new SysfsTree(sys);
    tree.addCard(0, "Ethernet", 0);
    tree.writePort("mlx5_0", "gid_attrs/ndevs/3", "bond0");
    tree.addCard(1, "InfiniBand", 0);
    tree.addSoftRoce(2);

    Pool pool = PoolsParser.parse("[{\"resource\": \"a.b/c\", " + selectors + "}]").getFirst();
    var names = new Sysfs(sys).devices().stream().filter(pool::selects).map(RdmaDevice::name);
    assertThat(String.join(" ", names.toList())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{                                               | pools: not JSON
          []                                               | pools: must be a list
          ''                                               | pools: must be a list
          [7]                                              | pools[0].resource
          [{"resource": "rdma"}]                           | pools[0].resource
          [{"resource": "a/b"}, {"resource": "a/b"}]       | pools[1].resource: a/b is already
          [{"resource": "a/b", "shares": 0}]               | pools[0].shares
          [{"resource": "a/b", "shares": 1.5}]             | pools[0].shares
          [{"resource": "a/b", "shares": 10001}]           | pools[0].shares
          [{"resource": "a/b", "vendor": ["15b3"]}]        | pools[0].vendor: no such field
          [{"resource": "a/b", "vendors": ["Mellanox"]}]   | pools[0].vendors: Mellanox is not
          [{"resource": "a/b", "vendors": [8086]}]         | pools[0].vendors: 8086 must be a name
          [{"resource": "a/b", "drivers": "mlx5_core"}]    | pools[0].drivers: must be a list
          [{"resource": "a/b", "linkLayers": ["RoCE"]}]    | pools[0].linkLayers: RoCE is neither
          """)
  void refuses(String json, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PoolsParser.parse(json))
        .withMessageStartingWith(message);
  }
}
