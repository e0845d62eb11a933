<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire-images</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-distribution-image</artifactId>
  <description>What the init container copies into the pods of a job</description>

  <properties>
    <image.name>distribution</image.name>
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
          </container>
          <extraDirectories>
            <paths>
              <path>
                <from>${images.distribution}</from>
                <into>/opt/rankwire</into>
              </path>
              <path>
                <from>${images.bases}/verbs</from>
                <into>/opt/rankwire/lib/verbs</into>
              </path>
            </paths>
            <permissions>
              <permission>
                <file>/opt/rankwire/{bin/*,launchers/*,libexec/*,lib/c/bin/*,lib/jspawnhelper}</file>
                <mode>755</mode>
              </permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
