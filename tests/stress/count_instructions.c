/* A QEMU plugin that counts the instructions of a program with one thread. At the end it prints
 * "COUNT FUNCTION" to stderr for each block of code that ran. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The part of QEMU 7's interface that is used here. Debian has no package with its header. */
typedef struct qemu_plugin_tb Block;
typedef struct qemu_plugin_insn Instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t, Block*));
void qemu_plugin_register_vcpu_tb_exec_inline(Block* block, int add, void* to, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t, void*), void* data);
size_t qemu_plugin_tb_n_insns(const Block* block);
Instruction* qemu_plugin_tb_get_insn(const Block* block, size_t index);
const char* qemu_plugin_insn_symbol(const Instruction* instruction);
int qemu_plugin_version = 1;

typedef struct Counter {
  uint64_t count;
  const char* function;
  struct Counter* next;
} Counter;

static Counter* counters;

static void watch(uint64_t id, Block* block) {
  Counter* counter = malloc(sizeof *counter);
  if (!counter) abort();
  const char* function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
  *counter = (Counter){0, function ? function : "?", counters};
  counters = counter;
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &counter->count,
                                           qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, void* unused) {
  for (const Counter* each = counters; each; each = each->next) {
    fprintf(stderr, "%" PRIu64 " %s\n", each->count, each->function);
  }
}

int qemu_plugin_install(uint64_t id, const void* info, int count, char** arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, watch);
  qemu_plugin_register_atexit_cb(id, report, NULL);
  return 0;
}
