/* The two functions that change stacks, which C cannot say. jvm_internal.h describes them. */

#define FUNCTION(name, body)                                                                     \
  __asm__(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name    \
          ", %function\n" #name ":\n.cfi_startproc\n" body ".cfi_endproc\n.size " #name ", .-" #name \
          "\n.popsection\n")

#if defined(__x86_64__)

FUNCTION(rankwire_call_on,
         "push %rbp\n"
         ".cfi_def_cfa_offset 16\n"
         ".cfi_offset %rbp, -16\n"
         "mov %rsp, %rbp\n"
         ".cfi_def_cfa_register %rbp\n"
         "mov %rsp, (%r8)\n"
         "mov %rcx, %rsp\n"
         "call *%rdx\n"
         "leave\n"
         ".cfi_def_cfa %rsp, 8\n"
         "ret\n");

FUNCTION(rankwire_call_from,
         "push %rbx\n"
         "mov %rcx, %rbx\n"
         ".cfi_def_cfa %rbx, 16\n"
         ".cfi_offset %rbp, -16\n"
         "call *%rdx\n"
         "pop %rbx\n"
         ".cfi_def_cfa %rsp, 8\n"
         ".cfi_restore %rbp\n"
         "ret\n");

#elif defined(__aarch64__)

FUNCTION(rankwire_call_on,
         "stp x29, x30, [sp, -16]!\n"
         "mov x29, sp\n"
         ".cfi_def_cfa x29, 16\n"
         ".cfi_offset x29, -16\n"
         ".cfi_offset x30, -8\n"
         "str x29, [x4]\n"
         "mov sp, x3\n"
         "blr x2\n"
         "mov sp, x29\n"
         "ldp x29, x30, [sp], 16\n"
         ".cfi_def_cfa sp, 0\n"
         ".cfi_restore x29\n"
         ".cfi_restore x30\n"
         "ret\n");

FUNCTION(rankwire_call_from,
         "stp x19, x30, [sp, -16]!\n"
         "mov x19, x3\n"
         ".cfi_def_cfa x19, 16\n"
         ".cfi_offset x29, -16\n"
         ".cfi_offset x30, -8\n"
         "blr x2\n"
         "ldp x19, x30, [sp], 16\n"
         ".cfi_def_cfa sp, 0\n"
         ".cfi_restore x29\n"
         ".cfi_restore x30\n"
         "ret\n");

#else
#error "Rankwire's C library is written for x86-64 and AArch64"
#endif
