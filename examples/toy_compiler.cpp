// A toy generator of matrix kernels for gfx942. It writes each tile size with virtual registers, has them assigned, and
// prints the best tile that keeps three waves, as a whole file for llvm-mc. No GPU has run that kernel.
#include <bit>
#include <cstdio>
#include <regbudget/analysis/assign.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/directives.hpp>
#include <regbudget/targets.hpp>
#include <string>
#include <vector>

namespace {

using namespace regbudget;
using enum RegisterKind;
using std::to_string;

// Our own IR is only the text of each instruction, where every % stands for the next operand.
struct Program {
  FunctionBuilder builder;
  std::vector<std::string> lines;

  ValueId value(RegisterKind kind, unsigned registers) { return builder.add_value({kind, 32 * registers}); }

  ValueId preloaded(RegisterKind kind, unsigned registers, unsigned first) {
    return builder.add_value({.kind = kind, .bits = 32 * registers, .argument = true, .fixed = first});
  }

  void emit(const std::string& text, std::initializer_list<Operand> operands = {}) {
    builder.add_instruction(operands);
    lines.push_back(text);
  }

  // A load may be replayed after a page fault, so it must not overwrite its address.
  ValueId load_argument(ValueId arguments, unsigned offset, unsigned registers) {
    const ValueId result = value(sgpr, registers);
    emit((registers == 2 ? "s_load_dwordx2 %, %, " : "s_load_dword %, %, ") + to_string(offset),
         {early_clobber(def(result)), use(arguments)});
    return result;
  }

  std::vector<ValueId> load_blocks(ValueId base, ValueId offset, unsigned count) {
    std::vector<ValueId> blocks;
    for (unsigned i = 0; i < count; ++i) {
      blocks.push_back(value(vgpr, 2));
      emit("global_load_dwordx2 %, %, % offset:" + to_string(512 * i),
           {early_clobber(def(blocks.back())), use(offset), use(base)});
    }
    emit("v_add_u32 %, " + to_string(512 * count) + ", %", {def(offset), use(offset)});
    return blocks;
  }

  // Where this lane's bytes begin in the workgroup's share of a matrix.
  ValueId offset_in(ValueId share, unsigned share_bytes, ValueId lane, unsigned log2_lane_bytes) {
    const ValueId start = value(sgpr, 1);
    const ValueId offset = value(vgpr, 1);
    emit("s_mul_i32 %, %, " + to_string(share_bytes), {def(start), use(share)});
    emit("v_lshl_add_u32 %, %, " + to_string(log2_lane_bytes) + ", %", {def(offset), use(lane), use(start)});
    return offset;
  }
};

// tile(a, b, c, steps): each workgroup, of one wave, multiplies its panel of `a` by `b` into its tile of `c`. A tile
// has rows x columns blocks of 16 x 16, and the matrices are stored block by block in the order of the lanes.
Program write_tile(unsigned rows, unsigned columns) {
  Program p;
  const BlockId entry = p.builder.add_block();
  const ValueId arguments = p.preloaded(sgpr, 2, 0);
  const ValueId group = p.preloaded(sgpr, 1, 2);
  const ValueId lane = p.preloaded(vgpr, 1, 0);
  const ValueId a = p.load_argument(arguments, 0, 2);
  const ValueId b = p.load_argument(arguments, 8, 2);
  const ValueId c = p.load_argument(arguments, 16, 2);
  const ValueId steps = p.load_argument(arguments, 24, 1);
  p.emit("s_waitcnt lgkmcnt(0)");
  const ValueId steps_before = p.value(sgpr, 1);
  p.emit("s_mul_i32 %, %, %", {def(steps_before), use(group), use(steps)});
  const ValueId in_a = p.offset_in(steps_before, 512 * rows, lane, 3);
  const ValueId in_b = p.value(vgpr, 1);
  p.emit("v_lshlrev_b32 %, 3, %", {def(in_b), use(lane)});
  std::vector<ValueId> sums(std::size_t{rows} * columns);
  for (ValueId& sum : sums) {
    sum = p.value(agpr, 4);
    for (unsigned i = 0; i < 4; ++i) p.emit("v_accvgpr_write_b32 %, 0", {def(sum, Parts::registers(i))});
  }

  const BlockId loop = p.builder.add_block();
  p.emit(".Lstep:");
  const std::vector<ValueId> left = p.load_blocks(a, in_a, rows);
  const std::vector<ValueId> right = p.load_blocks(b, in_b, columns);
  p.emit("s_waitcnt vmcnt(0)");
  for (unsigned i = 0; i < sums.size(); ++i) {
    p.emit("v_mfma_f32_16x16x16_f16 %, %, %, %",
           {def(sums[i]), use(left[i / columns]), use(right[i % columns]), use(sums[i])});
  }
  p.emit("s_sub_i32 %, %, 1", {def(steps), use(steps)});
  p.emit("s_cmp_gt_i32 %, 0", {use(steps)});
  p.emit("s_cbranch_scc1 .Lstep");

  const BlockId exit = p.builder.add_block();
  p.emit("s_nop 15 ; The hardware does not wait for the last product.");
  const ValueId in_c = p.offset_in(group, 1024 * rows * columns, lane, 4);
  for (const ValueId sum : sums) {
    p.emit("global_store_dwordx4 %, %, %", {use(in_c), use(sum), use(c)});
    p.emit("v_add_u32 %, 1024, %", {def(in_c), use(in_c)});
  }
  p.emit("s_endpgm");
  for (const Edge edge : {Edge{entry, loop}, Edge{loop, loop}, Edge{loop, exit}}) p.builder.add_edge(edge);
  return p;
}

struct Kernel {
  unsigned rows = 0;
  unsigned columns = 0;
  std::vector<std::string> lines;
  Function function;
  Assignment assignment;

  // Products for each block that is loaded.
  [[nodiscard]] double reuse() const { return rows == 0 ? 0 : 1.0 * rows * columns / (rows + columns); }
};

// Such as "s2" or "a[4:7]".
std::string spell(const Operand& operand, Register place) {
  const unsigned first = place.first + (static_cast<unsigned>(std::countr_zero(operand.parts.mask)) / 2);
  const unsigned last = first + operand.parts.register_count() - 1;
  const std::string bank{name(place.kind).front()};
  return first == last ? bank + to_string(first) : bank + "[" + to_string(first) + ":" + to_string(last) + "]";
}

void print(const Kernel& kernel, const Directives& registers) {
  const Assignment& assigned = kernel.assignment;
  std::printf("; %u x %u blocks in %u VGPRs: %u waves\n", kernel.rows, kernel.columns, assigned.total_vgprs.value(),
              assigned.waves.value());
  std::puts(
      ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.text\n.globl tile\n.p2align 8\n.type tile,@function\ntile:");
  for (const InstructionId id : kernel.function.instructions()) {
    std::string line = kernel.lines[id.index];
    for (const Operand& operand : kernel.function.operands(id))
      line.replace(line.find('%'), 1, spell(operand, assigned.registers[operand.value.index]));
    std::printf("  %s\n", line.c_str());
  }
  std::puts(".size tile, .-tile\n\n.rodata\n.p2align 6\n.amdhsa_kernel tile");
  std::puts("  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n  .amdhsa_kernarg_size 28");
  for (const Directive& line : registers) std::printf("  %s %u\n", std::string{line.name}.c_str(), line.value);
  std::printf(R"(.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx942
amdhsa.kernels:
  - .name: tile
    .symbol: tile.kd
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 24, .size: 4, .value_kind: by_value}
    .kernarg_segment_size: 28
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .max_flat_workgroup_size: 64
    .vgpr_count: %u
    .agpr_count: %u
    .sgpr_count: %u
.end_amdgpu_metadata
)",
              assigned.total_vgprs.value(), assigned.usage.agprs.value(), assigned.usage.sgprs.value());
}

}  // namespace

int main() {
  Budget allowed = budget(gfx942, Waves{3});
  allowed.workgroup = exactly(Threads{64});
  Kernel best;
  // A load's offset reaches 8 blocks.
  for (unsigned rows = 1; rows <= 8; ++rows) {
    for (unsigned columns = 1; columns <= rows; ++columns) {
      Program program = write_tile(rows, columns);
      // Each of these fails only for a mistake in write_tile, and then * stops with the reason.
      const Liveness liveness = *analyze(*program.builder.build());
      const Kernel kernel{rows, columns, program.lines, liveness.function(), *assign(gfx942, allowed, liveness)};
      if (kernel.assignment.fits && kernel.reuse() > best.reuse()) best = kernel;
    }
  }
  if (best.rows == 0 || check_assignment(gfx942, allowed, best.function, best.assignment.registers)) return 1;
  print(best, *directives(gfx942, best.assignment.usage));
}
