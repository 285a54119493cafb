// Small kernels with what the matrix products lack: 16-bit values, divergent loops, wide tuples, asm and calls.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LANE __builtin_amdgcn_workitem_id_x()

kernel void halves(global half* data, global short* steps, int n) {
  half sum[6] = {0};
  short mix = steps[LANE];
  for (int i = 0; i < n; ++i) {
    mix = mix * 3 + steps[i];
    _Pragma("unroll") for (int j = 0; j < 6; ++j) sum[j] += data[(i * 6 + j) * 64 + LANE] * (half)mix;
  }
  _Pragma("unroll") for (int j = 0; j < 6; ++j) data[j * 64 + LANE] = sum[j];
}

kernel void divergent(global float4* data, global int* next, global long* total) {
  float4 best;
  long sum = 0;
  for (int at = next[LANE]; at > 0; at = next[at]) {
    if (at & 1) best.xy = data[at].zw;
    for (int k = 0; k < (at & 7); ++k) sum += next[k] / at;
    if (sum > 1000) break;
    best.z = data[at].x / (float)sum;
  }
  data[LANE] = best;
  total[LANE] = sum;
}

kernel void indexed(global float16* data, int i, int j) {
  float16 row = data[LANE];
  row[i & 15] += row[j & 15];
  data[LANE] = row;
}

__attribute__((noinline)) double helper(double x, int n) { return n > 3 ? x * x : 1 / x; }

kernel void calls(global double* data, global int* words, int n) {
  int word;
  __asm volatile("v_mov_b32 %0, %1 ; %%5, \"quoted\"" : "=&v"(word) : "v"(words[LANE]));
  data[LANE] = helper(data[LANE], n) + word;
}
