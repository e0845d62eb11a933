<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="ch.qos.logback.classic.encoder.JsonEncoder">
      <withSequenceNumber>false</withSequenceNumber>
      <withNanoseconds>false</withNanoseconds>
      <withThreadName>false</withThreadName>
      <withContext>false</withContext>
      <withMessage>false</withMessage>
      <withArguments>false</withArguments>
      <withFormattedMessage>true</withFormattedMessage>
    </encoder>
  </appender>
  <root level="${RANKWIRE_OPERATOR_LOG_LEVEL:-INFO}">
    <appender-ref ref="out"/>
  </root>
</configuration>
