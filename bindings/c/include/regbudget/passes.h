/* Scheduling, register allocation and its checker, for C99 and C++17. docs/how-to/c.md explains it.
 *
 * The conventions of regbudget.h hold, except that these functions allocate memory and need the C++ runtime. Values,
 * blocks and instructions are numbered from 0 as they are added. One thread at a time may use a program. */
#ifndef REGBUDGET_PASSES_H
#define REGBUDGET_PASSES_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include "regbudget.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kind of a value is one of the first four, and that of a place any but REGBUDGET_AVGPR. */
enum { REGBUDGET_SGPR, REGBUDGET_VGPR, REGBUDGET_AGPR, REGBUDGET_AVGPR, REGBUDGET_SCRATCH, REGBUDGET_LANE };

/* Who takes an edge. */
enum { REGBUDGET_BOTH, REGBUDGET_WAVE, REGBUDGET_THREAD };

/* The bits of a value's or an operand's `flags`. */
enum {
  REGBUDGET_FIXED = 1,       /* It begins at register `fixed`. */
  REGBUDGET_ARGUMENT = 2,    /* A value is defined on entry. */
  REGBUDGET_HAS_HIGHEST = 4, /* A value has no register above `highest`. */
  REGBUDGET_DEF = 8,
  REGBUDGET_UNDEF = 16,
  REGBUDGET_EARLY_CLOBBER = 32,
  REGBUDGET_IN_FLIGHT = 64,
  REGBUDGET_SAME_BANK = 128,
  REGBUDGET_TIED = 256,         /* To operand number `partner`. */
  REGBUDGET_SAME_OR_APART = 512 /* With operand number `partner`. */
};

/* The bits of an instruction's `flags`. */
enum {
  REGBUDGET_PHI = 1,
  REGBUDGET_COPY = 2, /* Its operands are a definition and then a use. */
  REGBUDGET_RECOMPUTABLE = 4,
  REGBUDGET_ATTACHED = 8,
  REGBUDGET_BOUNDARY = 16,
  REGBUDGET_CALL = 32,
  REGBUDGET_FIXED_OPERANDS = 64,
  REGBUDGET_READS_OWN_LANE = 128
};

/* The `parts` of `count` registers, from a value's register number `first` on. */
#define REGBUDGET_REGISTERS(first, count) (UINT64_MAX >> (64 - (2 * (count))) << (2 * (first)))

typedef struct regbudget_program regbudget_program;

typedef struct regbudget_value {
  size_t size;
  uint32_t kind;
  uint32_t bits;
  uint32_t flags;
  uint32_t fixed;
  uint32_t alignment;
  uint32_t highest;
} regbudget_value;

typedef struct regbudget_operand {
  uint32_t value;
  uint32_t flags;
  uint64_t parts; /* One bit for each 16 bits, or 0 for all. */
  uint32_t partner;
  uint32_t fixed;
  uint32_t from; /* The predecessor, for a use in a phi. */
} regbudget_operand;

/* Its members but the lists are those of InstructionTraits. */
typedef struct regbudget_instruction {
  size_t size;
  const regbudget_operand* operands;
  size_t operand_count;
  const uint32_t* after; /* Earlier instructions of its block that it must follow. */
  size_t after_count;
  uint32_t flags;
  uint32_t latency;
  uint32_t reads_state;
  uint32_t writes_state;
  uint32_t masked_by;
  float cost;
} regbudget_instruction;

/* NULL if there is no memory. */
regbudget_program* regbudget_new_program(void);
void regbudget_free_program(regbudget_program* program);

/* `id` may be NULL. What is added is checked as a whole, by the first pass. A block gets the instructions that follow
 * it. The frequencies are estimated unless some block has one above 0. */
regbudget_status regbudget_add_value(regbudget_program* program, const regbudget_value* value, uint32_t* id);
regbudget_status regbudget_add_block(regbudget_program* program, double frequency, uint32_t* id);
regbudget_status regbudget_add_edge(regbudget_program* program, uint32_t from, uint32_t to, uint32_t taken_by);
regbudget_status regbudget_add_instruction(regbudget_program* program, const regbudget_instruction* instruction,
                                           uint32_t* id);

/* What a fault or an error is about. Each number may be REGBUDGET_NONE. */
typedef struct regbudget_fault {
  size_t size;
  const char* code; /* NULL if there is none. */
  uint32_t block;
  uint32_t step;
  uint32_t instruction;
  uint32_t value;
} regbudget_fault;

/* The place of the error that a pass last returned for this program. Its `code` is the message. */
regbudget_status regbudget_get_error(const regbudget_program* program, regbudget_fault* error);

/* Reorders the program for the passes that follow, until something is added to it. `order` is NULL, or gets all the
 * instructions in their new order. They keep their numbers. */
regbudget_status regbudget_schedule(const regbudget_target* target, const regbudget_budget* budget,
                                    regbudget_program* program, uint32_t effort, uint32_t* order);

typedef struct regbudget_range {
  uint32_t kind;
  uint32_t first;
  uint32_t count;
} regbudget_range;

typedef struct regbudget_allocate_options {
  size_t size;
  const regbudget_range* reserved;
  size_t reserved_count;
  const regbudget_range* clobbered; /* By an instruction with REGBUDGET_CALL. */
  size_t clobbered_count;
  uint32_t forbids_scratch;
  uint32_t effort;
} regbudget_allocate_options;

typedef struct regbudget_place {
  uint32_t kind;
  uint32_t first;
  uint32_t lane;
} regbudget_place;

enum { REGBUDGET_INSTRUCTION, REGBUDGET_MOVE, REGBUDGET_SWAP };

typedef struct regbudget_step {
  uint32_t kind;
  uint32_t origin;               /* The instruction that it is, or repeats. */
  const regbudget_place* places; /* One for each operand. A move has its source and then its destination. */
  size_t place_count;
} regbudget_step;

typedef struct regbudget_block {
  const uint32_t* successors;
  size_t successor_count;
  const regbudget_step* steps;
  size_t step_count;
} regbudget_block;

typedef struct regbudget_argument {
  uint32_t value;
  regbudget_place place;
} regbudget_argument;

typedef struct regbudget_code {
  size_t size;
  const regbudget_block* blocks;
  size_t block_count;
  const regbudget_argument* arguments;
  size_t argument_count;
  uint32_t fits;
  uint32_t obstacle; /* The instruction at which it does not fit. */
  uint32_t total_vgprs;
  uint32_t vgprs;
  uint32_t agprs;
  uint32_t sgprs;     /* Without the special ones. */
  uint32_t all_sgprs; /* With them, as a regbudget_usage has it. */
  uint32_t scratch;
  uint32_t waves;
  uint32_t has_spills;
} regbudget_code;

/* `options` may be NULL. The lists of `code` belong to the program, until it is freed or allocated again. */
regbudget_status regbudget_allocate(const regbudget_target* target, const regbudget_budget* budget,
                                    regbudget_program* program, const regbudget_allocate_options* options,
                                    regbudget_code* code);
/* The code may be any allocator's. Only its two lists are read. */
regbudget_status regbudget_check_allocation(const regbudget_target* target, const regbudget_budget* budget,
                                            regbudget_program* program, const regbudget_allocate_options* options,
                                            const regbudget_code* code, regbudget_fault* fault);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
