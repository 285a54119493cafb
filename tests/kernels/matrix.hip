// A matrix product on the matrix cores. Each wave keeps ROWS x COLUMNS blocks of 32 x 32 sums, of 16 registers each.
#ifndef ROWS
#define ROWS 2
#endif
#ifndef COLUMNS
#define COLUMNS 2
#endif
#ifndef WAVES
#define WAVES 1
#endif

using half4 = _Float16 __attribute__((ext_vector_type(4)));
using block = float __attribute__((ext_vector_type(16)));

extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256), amdgpu_waves_per_eu(WAVES))) void matrix(
    const half4* left, const half4* right, block* out, int depth) {
  const int thread = __builtin_amdgcn_workitem_id_x();
  block sum[ROWS][COLUMNS] = {};
  for (int step = 0; step < depth; ++step) {
    half4 row[ROWS];
    half4 column[COLUMNS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) row[r] = left[(step * ROWS + r) * 256 + thread];
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) column[c] = right[(step * COLUMNS + c) * 256 + thread];
#pragma unroll
    for (int i = 0; i < ROWS * COLUMNS; ++i) {
      block& tile = sum[i / COLUMNS][i % COLUMNS];
      tile = __builtin_amdgcn_mfma_f32_32x32x8f16(row[i / COLUMNS], column[i % COLUMNS], tile, 0, 0, 0);
    }
  }
#pragma unroll
  for (int i = 0; i < ROWS * COLUMNS; ++i) out[i * 256 + thread] = sum[i / COLUMNS][i % COLUMNS];
}
