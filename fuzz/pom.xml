<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-fuzz</artifactId>
  <description>Fuzz targets for the wire decoders, and the replay of their inputs</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-pmi-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
