"""make_profiles.py DIR DISPATCHES: writes the same made-up dispatches as rocprofv3's database and as its CSV.

The layout follows the source of rocprofiler-sdk, and has only the columns that regbudget reads.
"""

import csv
import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

KERNELS = 50
COLUMNS = {
    "metadata": "tag, value",
    "info_agent": "id, guid, name, product_name, extdata",
    "info_kernel_symbol": "id, guid, kernel_name, group_segment_size, private_segment_size, sgpr_count,"
    " arch_vgpr_count, accum_vgpr_count",
    "kernel_dispatch": 'id, guid, agent_id, kernel_id, start, "end", group_segment_size, workgroup_size_x,'
    " workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z",
}
GUID = "00000000-0000-7000-8000-000000000000"
HEADER = (
    "Agent_Id Dispatch_Id Kernel_Name Start_Timestamp End_Timestamp LDS_Block_Size Scratch_Size SGPR_Count VGPR_Count"
    " Accum_VGPR_Count Workgroup_Size_X Workgroup_Size_Y Workgroup_Size_Z Grid_Size_X Grid_Size_Y Grid_Size_Z"
)
SHAPE = (16, 16, 1, 1024, 1000, 1)


def dispatches(count: int) -> Iterator[tuple[int, int, int, int]]:
    """Each has its number, its kernel, its start and its end. Kernel N takes 300 + N ns."""
    for number in range(count):
        start = 10**15 + 1000 * number
        yield number, number % KERNELS, start, start + 300 + number % KERNELS


def main(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "1_results.db").unlink(missing_ok=True)
    counts = [(1024, 0, 32, 4 + 8 * (kernel % 32), 4) for kernel in range(KERNELS)]
    rows: dict[str, Iterable[tuple[object, ...]]] = {
        "metadata": [("schema_version", "3")],
        "info_agent": [(2, GUID, "gfx942", "AMD Instinct MI300X", json.dumps({"cu_count": 304}))],
        "info_kernel_symbol": [(kernel, GUID, f"step{kernel}.kd", *counts[kernel]) for kernel in range(KERNELS)],
        "kernel_dispatch": ((number, GUID, 2, *rest, 32768, *SHAPE) for number, *rest in dispatches(count)),
    }
    with sqlite3.connect(folder / "1_results.db") as database:
        for table, columns in COLUMNS.items():
            database.execute(f"CREATE TABLE rocpd_{table}_0 ({columns})")
            database.execute(f"CREATE VIEW rocpd_{table} AS SELECT * FROM rocpd_{table}_0")
            marks = ", ".join("?" * len(columns.split(",")))
            database.executemany(f"INSERT INTO rocpd_{table}_0 VALUES ({marks})", rows[table])
    with (folder / "1_kernel_trace.csv").open("w", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(HEADER.split())
        for number, kernel, start, end in dispatches(count):
            writer.writerow(("Agent 2", number, f"step{kernel}", start, end, *counts[kernel], *SHAPE))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
