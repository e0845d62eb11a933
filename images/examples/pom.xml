<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire-images</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-examples-image</artifactId>
  <description>The examples and a shell, with no JDK</description>

  <properties>
    <image.name>examples</image.name>
    <image.base>shell</image.base>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <configuration>
          <container>
            <entrypoint>INHERIT</entrypoint>
            <workingDirectory>/examples</workingDirectory>
          </container>
          <extraDirectories>
            <paths>
              <path>
                <from>${maven.multiModuleProjectDirectory}/examples/target</from>
                <into>/examples</into>
                <includes>examples.jar</includes>
              </path>
              <path>
                <from>${maven.multiModuleProjectDirectory}/benchmarks/target</from>
                <into>/examples</into>
                <includes>benchmarks.jar</includes>
              </path>
            </paths>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
