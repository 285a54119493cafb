// The kernel that docs/peak.md takes apart.
extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256))) void stencil(float* data, int passes) {
  float* column = data + __builtin_amdgcn_workitem_id_x();
  float window[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) window[i] = column[i * 256];
  float sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int i = 0; i < 96; ++i) sum = sum * window[i] + 1;
  }
  *column = sum;
}
