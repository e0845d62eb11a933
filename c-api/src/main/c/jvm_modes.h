/* The register of floating-point modes: rounding, flushing to zero, and traps. Java needs the defaults. */
#ifndef RANKWIRE_JVM_MODES_H
#define RANKWIRE_JVM_MODES_H

#include <stdint.h>

#if defined(__x86_64__)

#define DEFAULT_MODES 0x1f80
#define EXCEPTION_FLAGS 0x3f

static inline uint64_t read_modes(void) { return __builtin_ia32_stmxcsr(); }
static inline void write_modes(uint64_t modes) { __builtin_ia32_ldmxcsr((uint32_t)modes); }

#elif defined(__aarch64__)

#define DEFAULT_MODES 0
#define EXCEPTION_FLAGS 0

static inline uint64_t read_modes(void) {
  uint64_t modes;
  __asm__ volatile("mrs %0, fpcr" : "=r"(modes));
  return modes;
}
static inline void write_modes(uint64_t modes) { __asm__ volatile("msr fpcr, %0" : : "r"(modes)); }

#endif

static inline int are_default(uint64_t modes) { return (modes & ~(uint64_t)EXCEPTION_FLAGS) == DEFAULT_MODES; }

#endif
