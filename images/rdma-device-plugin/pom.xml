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
      <!-- JNR-FFI would unpack its native stub as it starts, which a read-only root forbids. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>jffi</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>jffi</includeArtifactIds>
              <includeClassifiers>native</includeClassifiers>
              <includes>jni/x86_64-Linux/*,jni/aarch64-Linux/*,jni/riscv64-Linux/*</includes>
              <outputDirectory>${project.build.directory}/jffi</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
              <jvmFlag>-Djffi.boot.library.path=/opt/jffi</jvmFlag>
            </jvmFlags>
          </container>
          <extraDirectories>
            <paths>
              <path>
                <from>${project.build.directory}/jffi/jni</from>
                <into>/opt/jffi</into>
              </path>
              <path>
                <from>${images.bases}/verbs</from>
                <into>/opt/java/lib/verbs</into>
              </path>
            </paths>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
