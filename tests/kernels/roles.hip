// Kernels whose registers can be counted from the source. It needs no HIP headers.
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define STEPS _Pragma("nounroll") for (int step = 0; step < steps; ++step)
#define THREAD __builtin_amdgcn_workitem_id_x()

// 48 sums, and 24 weights that are loaded once.
KERNEL sums(const float* in, float* out, int steps) {
  float sum[48] = {}, weight[24];
  EACH(i, 24) weight[i] = in[THREAD * 24 + i];
  STEPS {
    const float x = in[step * 256 + THREAD];
    const float y = x * x;
    EACH(i, 48) sum[i] += weight[i % 24] * (i < 24 ? x : y);
  }
  EACH(i, 48) out[THREAD * 48 + i] = sum[i];
}

// 20 pointers of two registers each, which are loaded once.
KERNEL pointers(volatile int* const* table, int steps) {
  volatile int* to[20];
  EACH(i, 20) to[i] = table[THREAD * 20 + i];
  STEPS {
    EACH(i, 20) *to[i] = step;
  }
}

// 32 values that are all loaded before the first is stored.
KERNEL loads(int steps) {
  STEPS {
    __attribute__((shared)) volatile int tile[32 * 256];
    int held[32];
    EACH(i, 32) held[i] = tile[THREAD * 32 + i];
    EACH(i, 32) tile[THREAD * 32 + i] = held[31 - i];
  }
}
