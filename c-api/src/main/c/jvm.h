/* What the generated functions need of the JVM that holds the runtime. */
#ifndef RANKWIRE_JVM_H
#define RANKWIRE_JVM_H

#include <stdint.h>

/* Calls the runtime's entry point. The first call, from any thread, starts the JVM. */
__attribute__((visibility("hidden"))) int64_t rankwire_call(int32_t function, int64_t *block);

__attribute__((visibility("hidden"))) int rankwire_jvm_started(void);

#endif
