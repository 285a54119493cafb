"""What a code generator uses. The expected values are worked by hand."""

import copy
import json

import pytest

import regbudget


def summing_loop():
    function = regbudget.Function()
    address = function.add_value("vgpr", 64, argument=True, fixed=0)
    zero, before, after = (function.add_value("vgpr") for _ in range(3))
    row = function.add_value("vgpr", 128)
    entry = function.add_block()
    function.add_instruction([zero])
    loop = function.add_block()
    function.add_phi(before, {entry: zero, loop: after})
    function.add_instruction([row], [address])
    function.add_instruction([after], [{"value": before, "tied_to": 0}, row])
    end = function.add_block()
    assert function.add_instruction(uses=[address, after]) == 4
    for edge in ((entry, loop), (loop, loop), (loop, end)):
        function.add_edge(*edge)
    return function


def places(*firsts):
    return [{"kind": "vgpr", "first": first} for first in firsts]


def test_liveness_and_pressure(assert_typed):
    liveness = summing_loop().liveness()
    assert [pressure.vgprs for pressure in liveness.pressures] == [3, 3, 7, 7, 3]
    assert [(live.value, live.parts) for live in liveness.blocks[2].live_in] == [(0, 0b1111), (3, 0b11)]
    assert [block.loop_depth for block in liveness.blocks] == [0, 1, 0]
    pressure = summing_loop().pressure("gfx942", waves=8)
    assert (pressure.total_vgprs, pressure.waves, pressure.outcome) == (7, 8, "fits")
    assert {live.value: live.registers for live in pressure.peak.values} == {0: 2, 2: 1, 4: 4}
    assert_typed(liveness)
    assert_typed(pressure)


def test_an_assignment_passes_the_checker_and_is_what_query_gives(command, assert_typed):
    function = summing_loop()
    result = function.assign("gfx942", waves=8)
    assert (result.fits, result.total_vgprs, result.least, result.copies) == (True, 7, 7, [])
    assert result.registers == places(0, 6, 6, 6, 2)
    assert function.check_assignment("gfx942", registers=result.registers, copies=result.copies) is None
    request = {"target": "gfx942", "waves": 8, "values": function.values, "blocks": function.blocks}
    assert regbudget.assign(**request) == result
    assert result == json.loads(command("query", stdin=json.dumps({"op": "assign", **request})).stdout)
    assert_typed(result)


def test_the_checker_names_the_fault():
    def fault(*firsts, **more):
        return summing_loop().check_assignment("gfx942", registers=places(*firsts), **more)

    assert fault(0, 2, 2, 2, 3).code == "misaligned"
    assert fault(0, 2, 2, 2, 2) == {"code": "overlap", "value": 2, "other": 4, "instruction": 3}
    assert fault(0, 6, 6, 7, 2).code == "broken_tie"
    assert fault(0, 6, 6, 7, 2, copies=[{"instruction": 3, "use": 0}]) is None
    assert fault(0, 6, 6, 6, 2, reserved=places(5)).code == "reserved"
    assert fault(0, 64, 64, 64, 2, waves=8).code == "outside_budget"
    assert fault(0, 6, 6, 6, 2**32 - 2).code in ("overlap", "outside_budget")


@pytest.mark.parametrize("recomputable", [True, False])
def test_a_plan_gives_a_function_that_can_be_assigned(recomputable, assert_typed):
    # Three values of 32 registers live at once, and 8 waves allow 64.
    function = regbudget.Function()
    constant, a, b = (function.add_value("vgpr", 1024) for _ in range(3))
    function.add_block()
    function.add_instruction([constant], recomputable=recomputable, cost=3)
    function.add_instruction([a])
    function.add_instruction([b])
    function.add_instruction(uses=[a, b])
    last = function.add_instruction(uses=[{"value": constant, "registers": [0, 31]}])
    assert not function.assign("gfx942", waves=8).fits
    plan = function.plan("gfx942", waves=8)
    assert_typed(plan)
    assert plan.reached == recomputable
    assert regbudget.Function(plan.values, plan.blocks).assign("gfx942", waves=8).fits == recomputable
    if recomputable:
        assert [(move.value, move.before, move.cost) for move in plan.moves] == [(constant, last, 3)]
        assert plan.origins == [1, 2, 3, 0, 4]
        assert plan.blocks[0]["instructions"][3] == {"defs": [3], "uses": [], "recomputable": True, "cost": 3}
    else:
        assert {live.value: live.hindrance for live in plan.obstacle.values}[constant] == "not_recomputable"


def test_a_bad_function_raises():
    function = regbudget.Function()
    with pytest.raises(ValueError, match="add_block"):
        function.add_instruction()
    with pytest.raises(ValueError, match="no such block"):
        function.add_edge(-1, 0)
    function.add_block()
    function.add_copy(0, 1)
    with pytest.raises(ValueError, match="instruction 0: value 0: no such value"):
        function.liveness()


def test_the_pool(assert_typed):
    pool = regbudget.RegisterPool("MI300X", waves=4)
    assert pool.take_at("vgpr", 0)
    assert (pool.take("vgpr", 60), pool.take("sgpr", 2), pool.take("agpr", 65)) == (2, 0, None)
    trial = copy.copy(pool)
    assert trial.take("agpr", 64) == 0
    pool.release("vgpr", 2, 60)
    assert (pool.is_taken("vgpr", 2), pool.high_water("vgpr"), pool.high_water("agpr")) == (False, 62, 0)
    assert regbudget.occupancy("gfx942", **trial.usage().to_dict()).waves == [4, 4]
    assert regbudget.RegisterPool("gfx942").take("vgpr", 256) == 0
    assert regbudget.RegisterPool("gfx803").usage(flat_scratch=False).sgprs == 2
    assert_typed(pool.usage())
    for mistake in (lambda: pool.release("vgpr", 2), lambda: pool.take("avgpr"), lambda: pool.take("vgpr", 0)):
        with pytest.raises(ValueError):
            mistake()
    with pytest.raises(ValueError, match="negative"):
        pool.take_at("vgpr", -1)
    with pytest.raises(ValueError, match="unknown key"):
        regbudget.RegisterPool("gfx942", wave=4)


def test_the_descriptor():
    usage = {"vgprs": 70, "agprs": 64, "sgprs": 30}
    fields = regbudget.encode_descriptor("gfx942", usage=usage)
    assert (fields.vgpr_field, fields.sgpr_field, fields.accum_field) == (16, 3, 17)
    counts = regbudget.decode_descriptor("gfx942", **fields.to_dict())
    assert (counts.total_vgprs, counts.sgprs, counts.accum_offset) == (136, 32, 72)
    assert str(regbudget.directives("gfx942", usage=usage, vcc=False)).splitlines() == [
        ".amdhsa_next_free_vgpr 136",
        ".amdhsa_next_free_sgpr 24",
        ".amdhsa_accum_offset 72",
        ".amdhsa_reserve_vcc 0",
    ]
    assert [regbudget.alignment(gpu, kind="vgpr", count=4).alignment for gpu in ("gfx908", "gfx90a")] == [1, 2]


def test_a_function_is_scheduled_and_optimized(assert_typed):
    function = regbudget.Function()
    function.add_block()
    values = [function.add_value("vgpr", 128) for _ in range(20)]
    for value in values:
        function.add_instruction(defs=[value], latency=100)
    stores = []
    for value in values:
        stores.append(function.add_instruction(uses=[value], after=stores[-1:]))

    ordered = function.schedule("gfx942", waves=8)
    assert (ordered.before.vgprs, ordered.after.vgprs) == (80, 64)
    assert [number for number in ordered.order if number in stores] == stores
    assert_typed(ordered)

    result = function.optimize("gfx942", waves=8)
    assert (result.changed, result.outcome, result.after.waves) == (True, "ends_spills", 8)
    assert_typed(result)
    new = regbudget.Function(result.values, result.blocks)
    assert new.check_assignment("gfx942", waves=8, registers=result.registers, copies=result.copies) is None
    assert not new.optimize("gfx942", waves=8).changed


def test_a_function_is_allocated_and_checked(assert_typed):
    function = regbudget.Function()
    top = function.add_block()
    mask = function.add_value("sgpr", 64, argument=True, fixed=2)
    values = [function.add_value("vgpr", 1024, alignment=4, highest=63) for _ in range(3)]
    for value in values:
        function.add_instruction(defs=[value])
    bottom = function.add_block()
    function.add_edge(top, bottom, taken_by="wave")
    function.add_edge(top, bottom, taken_by="thread")
    function.add_instruction(uses=[mask], attached=True)
    for value in values:
        function.add_instruction(uses=[value])

    # Two of the three fit, so one is stored and reloaded.
    code = function.allocate("gfx942", waves=8)
    assert (code.fits, code.total_vgprs, code.scratch, code.added.scratch_accesses) == (True, 64, 128, 64)
    assert code.arguments[0].place == {"kind": "sgpr", "first": 2}
    assert_typed(code)
    assert function.check_allocation("gfx942", code, waves=8) is None

    broken = code.to_dict()
    broken["blocks"][bottom]["instructions"].insert(0, {"swap": [{"kind": "vgpr", "first": n} for n in (0, 1)]})
    fault = function.check_allocation("gfx942", broken, waves=8)
    assert (fault.code, fault.block, fault.step) == ("misplaced_move", bottom, 0)
    assert not function.allocate("gfx942", waves=8, allows_scratch=False).fits
