<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-benchmarks</artifactId>
  <description>What the published figures come from</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-runtime</artifactId>
    </dependency>
    <!-- For the package scale, which runs on the distribution's copies. -->
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-agent</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-pmi-server</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>benchmarks</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.rankwire.benchmarks.Main</mainClass>
            </manifest>
            <manifestEntries>
              <!-- The counters lie below the package mpi. -->
              <Add-Exports>dev.rankwire.runtime/dev.rankwire.runtime.bootstrap dev.rankwire.runtime/dev.rankwire.runtime.error dev.rankwire.runtime/dev.rankwire.runtime.memory dev.rankwire.runtime/dev.rankwire.runtime.messaging dev.rankwire.runtime/dev.rankwire.runtime.messaging.progress dev.rankwire.runtime/dev.rankwire.runtime.rank dev.rankwire.runtime/dev.rankwire.runtime.registry dev.rankwire.runtime/dev.rankwire.runtime.transport dev.rankwire.runtime/dev.rankwire.runtime.transport.verbs dev.rankwire.runtime/dev.rankwire.runtime.transport.verbs.fabric</Add-Exports>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
