<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankwire</groupId>
    <artifactId>rankwire-images</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>rankwire-rdma-device-plugin-image</artifactId>
  <description>The device plugin on a Java runtime</description>

  <properties>
    <image.name>rdma-device-plugin</image.name>
    <image.base>java</image.base>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rankwire</groupId>
      <artifactId>rankwire-rdma-device-plugin</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <configuration>
          <container>
            <mainClass>dev.rankwire.deviceplugin.PluginMain</mainClass>
            <!-- It runs on every node and is nearly always idle, so small matters more than fast. -->
            <jvmFlags>
              <jvmFlag>-Xmx64m</jvmFlag>
              <jvmFlag>-XX:+UseSerialGC</jvmFlag>
              <jvmFlag>-XX:TieredStopAtLevel=1</jvmFlag>
              <jvmFlag>-XX:-UsePerfData</jvmFlag>
              <jvmFlag>-XX:+ExitOnOutOfMemoryError</jvmFlag>
              <jvmFlag>--sun-misc-unsafe-memory-access=allow</jvmFlag>
              <jvmFlag>--enable-native-access=ALL-UNNAMED</jvmFlag>
            </jvmFlags>
          </container>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
