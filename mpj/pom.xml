<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-mpj</artifactId>
  <description>MPJ Express's API, for programs that run on Rankwire</description>

  <dependencies>
    <!-- The distribution has it. Neither this module nor a program may see the other package mpi. -->
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-mpj-bridge</artifactId>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>dev.rankwire</groupId>
          <artifactId>rankwire-runtime</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
