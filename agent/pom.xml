<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-agent</artifactId>
  <description>Starts and watches one pod's ranks</description>

  <properties>
    <!-- Under "release", javac's warning about sun.misc.Signal cannot be suppressed. -->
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Otherwise each shape of concatenation has a class made for it at every job's start. -->
          <compilerArgs combine.children="append">
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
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
                <arg>-J-XX:VMOptionsFile=${maven.multiModuleProjectDirectory}/.mvn/jvm.config</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
