<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-operator</artifactId>
  <description>Reconciles MPIJobs and hosts the PMI server</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-pmi-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework-core</artifactId>
      <exclusions>
        <!-- Vert.x brings a Netty that clashes with the PMI server's. -->
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-httpclient-vertx</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- The PMI server logs through System.Logger, and its lines must be JSON too. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk-platform-logging</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
  </dependencies>
</project>
