// toy_compiler [ROWS COLUMNS WAVES]: a toy generator of a matrix kernel for gfx942. It writes a pipelined loop in SSA
// form, has it optimized and allocated, and prints a file for llvm-mc. It pads no hazards, and no GPU has run it.
#include <cstdio>
#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/check_allocation.hpp>
#include <regbudget/analysis/optimize.hpp>
#include <regbudget/directives.hpp>
#include <regbudget/targets.hpp>
#include <string>
#include <vector>

namespace {

using namespace regbudget;
using enum RegisterKind;
using std::to_string;

// Our own IR is only the text of each instruction, where every % stands for the next operand. Its tag is its line.
struct Generator {
  FunctionBuilder builder;
  std::vector<std::string> lines;
  std::vector<InstructionTraits> traits;

  ValueId value(RegisterKind kind, unsigned registers) { return builder.add_value({kind, 32 * registers}); }

  void add(const std::string& text, const std::vector<Operand>& operands, InstructionTraits own = {},
           Instruction sort = {}) {
    sort.tag = lines.size();
    builder.add_like(sort, operands);
    lines.push_back(text);
    traits.push_back(own);
  }

  ValueId make(RegisterKind kind, unsigned registers, const std::string& text, std::vector<Operand> inputs) {
    const ValueId result = value(kind, registers);
    inputs.insert(inputs.begin(), def(result));
    add(text, inputs);
    return result;
  }

  // A load may be replayed after a page fault, so it must not overwrite its address.
  void load(ValueId result, ValueId offset, ValueId base, unsigned block) {
    add("global_load_dwordx4 %, %, % offset:" + to_string(256 * block),
        {in_flight(early_clobber(def(result))), use(offset), use(base)}, {.latency = 200});
  }

  void wait_for(const std::vector<Operand>& loads) { add("s_waitcnt vmcnt(0) lgkmcnt(0)", loads, {.boundary = true}); }
};

// tile(data, steps): a wave adds up `steps` products of rows x columns blocks, and stores the sums over its data.
Generator write_tile(unsigned rows, unsigned columns) {
  Generator g;
  const BlockId entry = g.builder.add_block();
  const ValueId arguments = g.builder.add_value({.kind = sgpr, .bits = 64, .argument = true, .fixed = 0});
  const ValueId lane = g.builder.add_value({.kind = vgpr, .argument = true, .fixed = 0});
  const ValueId data = g.value(sgpr, 2);
  const ValueId steps = g.value(sgpr, 1);
  g.add("s_load_dwordx2 %, %, 0", {in_flight(early_clobber(def(data))), use(arguments)});
  g.add("s_load_dword %, %, 8", {in_flight(early_clobber(def(steps))), use(arguments)});
  g.wait_for({use(data), use(steps)});

  // What the loop carries, as it is before the loop, at the top of a round, and for the next round.
  struct Carried {
    ValueId first, now, next;
  };
  const auto carry = [&](RegisterKind kind, unsigned registers, ValueId first) {
    return Carried{first, g.value(kind, registers), g.value(kind, registers)};
  };
  const Carried count = carry(sgpr, 1, steps);
  const Carried offset = carry(vgpr, 1, g.make(vgpr, 1, "v_lshlrev_b32 %, 4, %", {use(lane)}));
  std::vector<Carried> blocks(rows + columns);
  std::vector<Carried> sums(std::size_t{rows} * columns);
  for (unsigned i = 0; i < blocks.size(); ++i)
    g.load((blocks[i] = carry(vgpr, 4, g.value(vgpr, 4))).first, offset.first, data, i);
  for (Carried& sum : sums) {
    sum = carry(agpr, 4, g.value(agpr, 4));
    for (unsigned i = 0; i < 4; ++i) g.add("v_accvgpr_write_b32 %, 0", {def(sum.first, Parts::registers(i))});
  }

  const BlockId loop = g.builder.add_block();
  for (const std::vector<Carried>& group : {{count, offset}, blocks, sums}) {
    for (const Carried& one : group)
      g.add("", {def(one.now), incoming(one.first, entry), incoming(one.next, loop)}, {}, {.is_phi = true});
  }
  std::vector<Operand> arrived;
  std::vector<Operand> on_their_way;
  for (const Carried& block : blocks) {
    arrived.push_back(use(block.now));
    on_their_way.push_back(use(block.next));
  }
  const auto half = [&](const Carried& block, unsigned number) {
    const ValueId slice = g.value(vgpr, 2);
    g.add("", {def(slice), use(block.now, Parts::registers(2 * number, 2))}, {}, {.is_copy = true});
    return use(slice);
  };
  g.wait_for(arrived);
  g.add("v_add_u32 %, 4096, %", {def(offset.next), use(offset.now)});
  for (unsigned i = 0; i < sums.size(); ++i) {
    const Carried& left = blocks[i / columns];
    const Carried& right = blocks[rows + (i % columns)];
    const std::string product = "v_mfma_f32_16x16x16_f16 %, %, %, %";
    const ValueId partial =
        g.make(agpr, 4, product, {half(left, 0), half(right, 0), same_or_apart(use(sums[i].now), 0)});
    g.add(product, {def(sums[i].next), half(left, 1), half(right, 1), same_or_apart(use(partial), 0)});
    // A block's successor is loaded as soon as its last product is on its way.
    if (i % columns == columns - 1) g.load(left.next, offset.next, data, i / columns);
    if (i / columns == rows - 1) g.load(right.next, offset.next, data, rows + (i % columns));
  }
  g.add("s_sub_i32 %, %, 1", {def(count.next), use(count.now)});
  g.add("s_cmp_gt_i32 %, 0\n  s_cbranch_scc1 @", {use(count.next)}, {.boundary = true});

  const BlockId exit = g.builder.add_block();
  g.wait_for(on_their_way);
  ValueId address = offset.first;
  for (const Carried& sum : sums) {
    g.add("global_store_dwordx4 %, %, %", {use(address), use(sum.next), use(data)});
    address = g.make(vgpr, 1, "v_add_u32 %, 1024, %", {use(address)});
  }
  g.add("s_endpgm", {}, {.boundary = true});
  for (const Edge edge : {Edge{entry, loop}, Edge{loop, loop}, Edge{loop, exit}}) g.builder.add_edge(edge);
  return g;
}

// Such as "s2" or "a[4:7]".
std::string spell(MachinePlace place, unsigned count = 1) {
  const std::string bank{place.kind == PlaceKind::lane ? 'v' : name(place.kind).front()};
  return count == 1 ? bank + to_string(place.first)
                    : bank + "[" + to_string(place.first) + ":" + to_string(place.first + count - 1) + "]";
}

std::string spell_move(MachinePlace from, MachinePlace to) {
  using enum PlaceKind;
  const std::string both = spell(to) + ", " + spell(from);
  if (to.kind == scratch) return "scratch_store_dword off, " + spell(from) + ", off offset:" + to_string(4 * to.first);
  if (from.kind == scratch) {
    return "scratch_load_dword " + spell(to) + ", off, off offset:" + to_string(4 * from.first) +
           "\n  s_waitcnt vmcnt(0)";
  }
  if (to.kind == lane) return "v_writelane_b32 " + both + ", " + to_string(to.lane);
  if (from.kind == lane) return "v_readlane_b32 " + both + ", " + to_string(from.lane);
  if (from.kind == agpr) return (to.kind == agpr ? "v_accvgpr_mov_b32 " : "v_accvgpr_read_b32 ") + both;
  if (to.kind == agpr) return "v_accvgpr_write_b32 " + both;
  return (to.kind == sgpr ? "s_mov_b32 " : "v_mov_b32 ") + both;
}

void print(const Function& function, const std::vector<std::string>& lines, const MachineCode& code) {
  std::printf("; %u VGPRs, %u bytes of scratch: %u waves\n", code.total_vgprs.value(), code.scratch.value(),
              code.waves.value());
  std::puts(
      ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.text\n.globl tile\n.p2align 8\n.type tile,@function\ntile:");
  for (unsigned number = 0; const MachineBlock& block : code.blocks) {
    std::printf(".LBB%u:\n", number++);
    for (const MachineStep& step : block.steps) {
      std::string line = step.kind == StepKind::swap ? "v_swap_b32 " + spell(step.to) + ", " + spell(step.from)
                                                     : spell_move(step.from, step.to);
      if (step.kind == StepKind::instruction) line = lines[function.instruction(step.origin).tag];
      for (unsigned i = 0; line.find('%') != std::string::npos; ++i) {
        line.replace(line.find('%'), 1,
                     spell(step.operands[i], function.operands(step.origin)[i].parts.register_count()));
      }
      if (line.ends_with('@')) line.replace(line.size() - 1, 1, ".LBB" + to_string(block.successors.front().index));
      std::printf("  %s\n", line.c_str());
    }
    if (!block.successors.empty() && block.successors.back().index != number)
      std::printf("  s_branch .LBB%u\n", block.successors.back().index);
  }
  std::puts(
      ".size tile, .-tile\n\n.rodata\n.p2align 6\n.amdhsa_kernel tile\n  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n  "
      ".amdhsa_kernarg_size 12");
  std::printf("  .amdhsa_private_segment_fixed_size %u\n  .amdhsa_enable_private_segment %d\n", code.scratch.value(),
              code.scratch == Bytes{} ? 0 : 1);
  for (const Directive& line : *directives(gfx942, code.usage))
    std::printf("  %s %u\n", std::string{line.name}.c_str(), line.value);
  std::puts(".end_amdhsa_kernel");
}

}  // namespace

int main(int argc, char** argv) {
  std::array sizes{5UL, 5UL, 3UL};
  for (unsigned i = 0; argc == 4 && i < 3; ++i) sizes[i] = std::stoul(argv[i + 1]);
  Generator tile = write_tile(static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]));
  const Budget allowed = budget(gfx942, Waves{sizes[2]});
  // Each * stops with the reason if there is a mistake in write_tile.
  const Program program = optimize(gfx942, allowed, Program{*tile.builder.build(), tile.traits})->program;
  const MachineCode code = *allocate(gfx942, allowed, program);
  if (!code.fits || check_allocation(gfx942, allowed, program, code)) return 1;
  print(program.function(), tile.lines, code);
}
