/* Builds a function in C that keeps 80 values for later, and has it scheduled, allocated and checked for 8 waves. */
#include <regbudget/passes.h>
#include <stdio.h>

enum { count = 80 };

static regbudget_status build(regbudget_program* program) {
  const regbudget_value value = {.size = sizeof value, .kind = REGBUDGET_VGPR, .bits = 32};
  regbudget_operand operand = {.flags = REGBUDGET_DEF};
  regbudget_instruction instruction = {.size = sizeof instruction, .operands = &operand, .operand_count = 1};
  regbudget_status status = regbudget_add_block(program, 0, NULL);
  for (int i = 0; i < count && status == REGBUDGET_OK; ++i) {
    status = regbudget_add_value(program, &value, &operand.value);
    /* The scheduler may move nothing past the 70th, so 70 values are live there. */
    instruction.flags = i == 69 ? REGBUDGET_BOUNDARY : 0;
    if (status == REGBUDGET_OK) status = regbudget_add_instruction(program, &instruction, NULL);
  }
  operand.flags = 0;
  for (operand.value = 0; operand.value < count && status == REGBUDGET_OK; ++operand.value)
    status = regbudget_add_instruction(program, &instruction, NULL);
  return status;
}

int main(void) {
  regbudget_target target;
  regbudget_budget budget = {.size = sizeof budget};
  regbudget_code code = {.size = sizeof code};
  regbudget_fault fault = {.size = sizeof fault};
  regbudget_program* program = regbudget_new_program();

  regbudget_status status = regbudget_find_target("gfx942", NULL, &target);
  if (status == REGBUDGET_OK) status = regbudget_get_wave_budget(&target, 8, &budget);
  if (status == REGBUDGET_OK) status = build(program);
  if (status == REGBUDGET_OK) status = regbudget_schedule(&target, &budget, program, 0, NULL);
  if (status == REGBUDGET_OK) status = regbudget_allocate(&target, &budget, program, NULL, &code);
  if (status == REGBUDGET_OK) status = regbudget_check_allocation(&target, &budget, program, NULL, &code, &fault);
  if (status == REGBUDGET_OK) {
    printf("%u VGPRs and %u bytes of scratch, in %zu steps\n", (unsigned)code.total_vgprs, (unsigned)code.scratch,
           code.blocks[0].step_count);
  } else {
    puts(regbudget_message(status));
  }
  regbudget_free_program(program);
  return status == REGBUDGET_OK && fault.code == NULL ? 0 : 1;
}
