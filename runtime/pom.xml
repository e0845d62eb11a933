<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-runtime</artifactId>
  <description>MPI in Java</description>

  <properties>
    <!-- Only the optimising compiler reorders enough to show a missing fence. -->
    <test.jit.level>4</test.jit.level>
    <!-- Under "release", javac's warning about the class Unchecked cannot be suppressed. -->
    <maven.compiler.release/>
    <maven.compiler.source>25</maven.compiler.source>
    <maven.compiler.target>25</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-os</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-pmi-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- The flag that silences that warning works only in a javac of its own. -->
              <fork>true</fork>
              <createMissingPackageInfoClass>false</createMissingPackageInfoClass>
              <compilerArgs combine.children="append">
                <arg>-XDignore.symbol.file</arg>
                <arg>-Xpkginfo:always</arg>
                <!-- Otherwise each shape of concatenation has a class made for it at every rank's start. -->
                <arg>-XDstringConcat=inline</arg>
                <arg>-J-XX:VMOptionsFile=${maven.multiModuleProjectDirectory}/.mvn/jvm.config</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- As on a class path with no flag, where memory is reached through segments alone. -->
    <profile>
      <id>checked-memory</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>checked-memory</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm.flags} --sun-misc-unsafe-memory-access=deny -XX:TieredStopAtLevel=1</argLine>
                  <reportNameSuffix>checked-memory</reportNameSuffix>
                  <includes>
                    <include>UnsafeAccessTest</include>
                    <include>RegionTest</include>
                    <include>StridedCopyTest</include>
                    <include>CombinerTest</include>
                    <include>PointToPointTest</include>
                    <include>OpenMpiProgramsTest</include>
                    <include>ShmArenaTest</include>
                    <include>TcpMessagingTest</include>
                    <include>**/collective/**/*Test</include>
                    <include>ExactSumTest</include>
                    <include>CollectiveFormsTest</include>
                    <include>MatchingArgumentsTest</include>
                    <include>LongReductionTest</include>
                    <include>OpTest</include>
                    <include>TopologyTest</include>
                    <include>**/window/*Test</include>
                    <include>mpi/*Window*Test</include>
                    <include>mpi/File*Test</include>
                  </includes>
                  <!-- They sweep the selection table, which does not depend on how memory is reached. -->
                  <excludes>
                    <exclude>AlgorithmSelectionTest</exclude>
                    <exclude>MismatchTest</exclude>
                  </excludes>
                  <systemPropertyVariables>
                    <rankwire.test.unsafeDenied>true</rankwire.test.unsafeDenied>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
