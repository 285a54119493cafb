/* The C interface of regbudget, for C99, C++17 and foreign-function interfaces. docs/how-to/c.md explains it.
 *
 * No function allocates, keeps state or traps. Each returns a status, and writes its result only with REGBUDGET_OK.
 * Set the `size` of every struct that has one to its sizeof, for results too: that is how structs can grow.
 * In a request, 0 means "not given". In a result, REGBUDGET_NONE means that there is no such figure. */
#ifndef REGBUDGET_REGBUDGET_H
#define REGBUDGET_REGBUDGET_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REGBUDGET_NONE UINT32_MAX

/* Later releases add codes, so treat any other than REGBUDGET_OK and REGBUDGET_END as an error. */
typedef int32_t regbudget_status;
enum {
  REGBUDGET_OK = 0,
  REGBUDGET_END = 1, /* The index is past the end of the list. */
  REGBUDGET_NULL_ARGUMENT = 2,
  REGBUDGET_BAD_SIZE = 3,
  REGBUDGET_NOT_INITIALIZED = 4,
  REGBUDGET_UNKNOWN_RULES = 5,
  REGBUDGET_TOTAL_AND_BANKS = 6,
  REGBUDGET_NO_WORKGROUP = 7,
  REGBUDGET_UNKNOWN_KIND = 8,
  REGBUDGET_OUT_OF_MEMORY = 9,
  REGBUDGET_BAD_DEPENDENCE = 10,
  REGBUDGET_UNKNOWN_GPU = 100,
  REGBUDGET_BAD_TARGET_FEATURE = 101,
  REGBUDGET_UNSUPPORTED_WAVE_SIZE = 103,
  REGBUDGET_UNSUPPORTED_DYNAMIC_VGPRS = 104,
  REGBUDGET_UNSUPPORTED_AGPRS = 105,
  REGBUDGET_BAD_WORKGROUP = 106,
  REGBUDGET_BAD_WAVES = 107,
  REGBUDGET_MALFORMED_ATTRIBUTE = 108,
  REGBUDGET_TOO_MANY_REGISTERS = 109,
  REGBUDGET_UNKNOWN_BLOCK = 110,
  REGBUDGET_UNKNOWN_VALUE = 111,
  REGBUDGET_BAD_VALUE = 112,
  REGBUDGET_BAD_PARTS = 113,
  REGBUDGET_BAD_OPERAND = 114,
  REGBUDGET_BAD_PHI = 115,
  REGBUDGET_TOO_LARGE = 116,
  REGBUDGET_BAD_FREQUENCY = 117,
  REGBUDGET_BAD_WAVE_RANGE = 119,
  REGBUDGET_TOO_FEW_COMPUTE_UNITS = 121,
  REGBUDGET_BAD_FIXED_REGISTER = 126,
  REGBUDGET_IMPOSSIBLE_MOVE = 129
};

/* The bits of a `limited_by`. */
enum { REGBUDGET_VGPRS = 1, REGBUDGET_SGPRS = 2, REGBUDGET_LDS = 4, REGBUDGET_WORKGROUP = 8, REGBUDGET_SLOTS = 16 };

/* The text that any function gives is constant, and lives as long as the program. */
const char* regbudget_version(void);
const char* regbudget_message(regbudget_status status);

/* Targets and cards */

typedef struct regbudget_mode {
  size_t size;
  const char* rules; /* "llvm24", "llvm23", "llvm22" or "llvm19". */
  uint32_t wave_size;
  uint32_t cu_mode;
  uint32_t dynamic_vgpr_block;
  uint64_t no_trap_handler; /* Wide, so that it does not lie in the padding of a shorter struct. */
} regbudget_mode;

/* A GPU in one mode, with its lookup tables. Find it once and keep it. It may be copied, and needs no cleanup. */
typedef struct regbudget_target {
  uint64_t opaque[256];
} regbudget_target;

typedef struct regbudget_target_info {
  size_t size;
  const char* name;
  const char* card;      /* NULL unless the target was found by a card's name. */
  const char* agpr_file; /* "none", "separate" or "shared". */
  uint32_t compute_units;
  uint32_t wave_size;
  uint32_t max_waves;
  uint32_t simds;
  uint32_t wgp_mode;
  uint32_t lds_bytes;
  uint32_t vgpr_file;
  uint32_t vgpr_granule;
  uint32_t addressable_vgprs;
  uint32_t addressable_sgprs; /* Without the special ones. */
  uint32_t bank_vgprs;        /* What a wave addresses in one vector bank. */
  uint32_t allocatable_sgprs; /* With the special ones. */
  uint32_t addressable_lds;   /* By one workgroup. */
  uint32_t max_workgroup;
  uint32_t has_both_wave_sizes;
  uint32_t has_wgp;
  uint32_t has_dynamic_vgprs;
} regbudget_target_info;

/* The names that regbudget_find_target knows, from index 0. NULL past the end. */
const char* regbudget_gpu_name(size_t index);
const char* regbudget_card_name(size_t index);

/* `name` is a processor, a target ID, a card or a gfx_target_version. `mode` may be NULL. */
regbudget_status regbudget_find_target(const char* name, const regbudget_mode* mode, regbudget_target* target);
regbudget_status regbudget_get_target_info(const regbudget_target* target, regbudget_target_info* info);

/* Occupancy, residency and the device */

typedef struct regbudget_launch {
  size_t size;
  uint32_t vgprs;
  uint32_t agprs;
  uint32_t total_vgprs; /* In place of those two. */
  uint32_t sgprs;       /* With the special ones. */
  uint32_t lds;
  uint32_t dynamic_lds;
  uint32_t workgroup;     /* The threads that it is launched with. */
  uint32_t min_workgroup; /* The least that it was compiled for, if that is fewer. */
  uint32_t min_waves_per_eu;
  uint32_t max_waves_per_eu;
  uint32_t grid;          /* In workgroups. */
  uint32_t compute_units; /* In place of the card's. */
} regbudget_launch;

typedef struct regbudget_occupancy {
  size_t size;
  uint32_t waves; /* Per SIMD, as the compiler prints it: the most over the workgroup sizes. */
  uint32_t min_waves;
  uint32_t limited_by;
  uint32_t can_launch;
  uint32_t meets_waves_per_eu;
  uint32_t total_vgprs;
  uint32_t by_vgprs;
  uint32_t by_sgprs;
  uint32_t by_workgroup;
  /* What can be added at the same waves. */
  uint32_t headroom_total_vgprs;
  uint32_t headroom_sgprs;
  uint32_t headroom_lds;
  /* The waves that the least saving reaches, and the most that each resource in the way may use, with the special
   * SGPRs. This raises the printed figure; the advice has the step that makes more waves resident. */
  uint32_t next_waves;
  uint32_t next_total_vgprs;
  uint32_t next_sgprs;
  uint32_t next_lds;
} regbudget_occupancy;

/* The whole workgroups on one CU or WGP, and on the device if its CUs are known. */
typedef struct regbudget_residency {
  size_t size;
  uint32_t workgroups;
  uint32_t waves;
  uint32_t limited_by;
  uint32_t next_waves;
  uint32_t next_total_vgprs;
  uint32_t next_sgprs;
  uint32_t next_lds;
  uint32_t compute_units;
  uint32_t device_workgroups;
  uint32_t rounds;
  uint32_t last_round;
} regbudget_residency;

/* One wave's share of the vector file, from its first register on. */
typedef struct regbudget_wave_share {
  size_t size;
  uint32_t vgprs;
  uint32_t padding; /* Up to accum_offset. */
  uint32_t agprs;
  uint32_t unused;
  uint32_t registers;
} regbudget_wave_share;

typedef struct regbudget_limits {
  size_t size;
  uint32_t total_vgprs;
  uint32_t sgprs; /* The special ones must fit in these too. */
} regbudget_limits;

regbudget_status regbudget_get_occupancy(const regbudget_target* target, const regbudget_launch* launch,
                                         regbudget_occupancy* occupancy);
/* It needs `launch->workgroup`. */
regbudget_status regbudget_get_residency(const regbudget_target* target, const regbudget_launch* launch,
                                         regbudget_residency* residency);
regbudget_status regbudget_get_wave_share(const regbudget_target* target, const regbudget_launch* launch,
                                          regbudget_wave_share* share);
/* The most registers for `waves` per SIMD, and the most LDS for `workgroups` per CU or WGP. */
regbudget_status regbudget_get_limits(const regbudget_target* target, uint32_t waves, regbudget_limits* limits);
regbudget_status regbudget_get_max_lds(const regbudget_target* target, uint32_t workgroups, uint32_t* bytes);

/* Budgets and pressures */

/* As in LLVM IR: {"amdgpu-flat-work-group-size", "256,256"}. Those with no bearing on a budget are passed over. */
typedef struct regbudget_attribute {
  const char* name;
  const char* value;
} regbudget_attribute;

typedef struct regbudget_budget {
  size_t size;
  const char* capped_by;
  uint32_t total_vgprs;
  uint32_t vgprs;
  uint32_t agprs;
  uint32_t sgprs; /* Without the special ones. */
  uint32_t min_waves_per_eu;
  uint32_t max_waves_per_eu;
  uint32_t min_workgroup;
  uint32_t max_workgroup;
  uint32_t lds;
  uint32_t free_split; /* The banks may share total_vgprs in any way. */
  uint32_t dynamic_vgpr_block;
} regbudget_budget;

typedef struct regbudget_pressure {
  size_t size;
  uint32_t sgprs; /* Without the special ones. */
  uint32_t vgprs;
  uint32_t agprs;
  uint32_t avgprs;
  uint32_t sgpr_tuples;
  uint32_t vgpr_tuples;
  uint32_t agpr_tuples;
  uint32_t avgpr_tuples;
} regbudget_pressure;

typedef struct regbudget_fit {
  size_t size;
  /* What the allocator will do: "fits", "lanes", "copies" or "memory"; and what is left. */
  const char* outcome;
  uint32_t tight;
  uint32_t margin_vgprs;
  uint32_t margin_agprs;
  uint32_t margin_total_vgprs;
  /* The excess, as LLVM's scheduler counts. */
  uint32_t fits;
  uint32_t vectors_fit;
  uint32_t excess_sgprs;
  uint32_t excess_spill_vgprs;
  uint32_t excess_vgprs;
  uint32_t excess_agprs;
  uint32_t excess_total_vgprs;
} regbudget_fit;

/* A pressure's place in a total order. Compare only ranks of the same target, budget and `max_waves`. */
typedef struct regbudget_rank {
  uint64_t opaque[16];
} regbudget_rank;

regbudget_status regbudget_get_budget(const regbudget_target* target, const regbudget_attribute* attributes,
                                      size_t count, regbudget_budget* budget);
regbudget_status regbudget_get_wave_budget(const regbudget_target* target, uint32_t waves, regbudget_budget* budget);
regbudget_status regbudget_get_fit(const regbudget_target* target, const regbudget_budget* budget,
                                   const regbudget_pressure* pressure, regbudget_fit* fit);
/* `*is_less` is 1 if LLVM's scheduler prefers `a`. That relation has cycles, so sort by rank. */
regbudget_status regbudget_less(const regbudget_target* target, const regbudget_budget* budget,
                                const regbudget_pressure* a, const regbudget_pressure* b, uint32_t max_waves,
                                int32_t* is_less);
regbudget_status regbudget_get_rank(const regbudget_target* target, const regbudget_budget* budget,
                                    const regbudget_pressure* pressure, uint32_t max_waves, regbudget_rank* rank);
/* `*order` is -1 if `a` is the better, 0 or 1. */
regbudget_status regbudget_compare_ranks(const regbudget_rank* a, const regbudget_rank* b, int32_t* order);

/* Alignment and the kernel descriptor */

typedef struct regbudget_usage {
  size_t size;
  uint32_t vgprs;
  uint32_t agprs;
  uint32_t sgprs; /* With the special ones. */
  /* For the directives: the special SGPRs that the code does without, and `sgprs` does not count. */
  uint32_t no_vcc;
  uint64_t no_flat_scratch; /* Wide, so that the struct ends without padding. */
} regbudget_usage;

/* Each field is shifted down to bit 0. */
typedef struct regbudget_descriptor {
  size_t size;
  uint32_t vgpr_field;  /* COMPUTE_PGM_RSRC1, bits 0 to 5. */
  uint32_t sgpr_field;  /* COMPUTE_PGM_RSRC1, bits 6 to 9. */
  uint32_t accum_field; /* COMPUTE_PGM_RSRC3, bits 0 to 5. */
} regbudget_descriptor;

typedef struct regbudget_allocation {
  size_t size;
  uint32_t total_vgprs;
  uint32_t sgprs; /* With the special ones. */
  uint32_t accum_offset;
} regbudget_allocation;

/* A line of an .amdhsa_kernel block: the name, such as ".amdhsa_next_free_vgpr", a space and the value. */
typedef struct regbudget_directive {
  size_t size;
  const char* name;
  uint32_t value;
} regbudget_directive;

/* The first of `count` consecutive registers must be a multiple of this. `kind` is "sgpr", "vgpr", "agpr" or "avgpr".
 */
regbudget_status regbudget_get_alignment(const regbudget_target* target, const char* kind, uint32_t count,
                                         uint32_t* alignment);
regbudget_status regbudget_encode_descriptor(const regbudget_target* target, const regbudget_usage* usage,
                                             regbudget_descriptor* descriptor);
regbudget_status regbudget_decode_descriptor(const regbudget_target* target, const regbudget_descriptor* descriptor,
                                             regbudget_allocation* allocation);
/* The directives that declare the registers, from index 0 until REGBUDGET_END. */
regbudget_status regbudget_get_directive(const regbudget_target* target, const regbudget_usage* usage, size_t index,
                                         regbudget_directive* directive);

/* Advice */

/* `text` is NULL for a number. The figure "resources" has the bits of a `limited_by`. */
typedef struct regbudget_figure {
  const char* key;
  const char* text;
  uint32_t value;
} regbudget_figure;

/* docs/reference/advice.md lists the codes and their figures. */
typedef struct regbudget_advice {
  size_t size;
  const char* code;
  char message[512];
  uint32_t figure_count;
  regbudget_figure figures[24];
} regbudget_advice;

/* The advice from index 0, the most useful first, until REGBUDGET_END. */
regbudget_status regbudget_get_launch_advice(const regbudget_target* target, const regbudget_launch* launch,
                                             size_t index, regbudget_advice* advice);
regbudget_status regbudget_get_budget_advice(const regbudget_target* target, const regbudget_attribute* attributes,
                                             size_t count, size_t index, regbudget_advice* advice);

/* Writes a phrase such as "VGPRs and LDS", and returns its whole length, as snprintf does. */
size_t regbudget_describe_resources(uint32_t limited_by, char* buffer, size_t capacity);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
