// Kernels that spill, each with something that a change of order or of registers must not break. They need no HIP headers.
#define DEVICE __attribute__((device, always_inline)) inline
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256), amdgpu_waves_per_eu(8, 8)))
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

#ifdef __GFX9__
constexpr int terms = 64;
#else
constexpr int terms = 200;
#endif

// A loop that carries more invariants than fit, each of which is one instruction away from `x`.
DEVICE float sum(float x, int rounds, bool has_own_order = false) {
  float weights[terms];
  EACH(i, terms) weights[i] = x * (1.5F + static_cast<float>(i));
  float total = 0;
#pragma nounroll
  for (int round = 0; round < rounds; ++round) {
    EACH(i, terms) total = total * total + weights[i];
    if (has_own_order) __builtin_amdgcn_sched_group_barrier(2, 8, 0);
  }
  return total;
}

DEVICE int thread() { return static_cast<int>(__builtin_amdgcn_workitem_id_x()); }

KERNEL void plain(float* data, int rounds) { data[thread()] = sum(data[thread()], rounds + (thread() % 3)); }

KERNEL void with_assembly(float* data, int rounds) {
  float x = sum(data[thread()], rounds);
  asm volatile("v_mov_b32 v0, %0\n v_add_f32 %0, v0, v0" : "+v"(x) : : "v0");
  data[thread()] = x;
}

KERNEL void with_stack(float* data, int rounds) {
  volatile float kept[8];
  kept[rounds % 8] = sum(data[thread()], rounds);
  data[thread()] = kept[thread() % 8];
}

extern "C" __attribute__((device, noinline)) float helper(float x) {
  return (x * x) + static_cast<float>(__builtin_amdgcn_workitem_id_y());
}

// Spilled SGPRs make LLVM allocate whole-wave registers, and the call has arguments in physical ones.
KERNEL void with_call_and_lanes(float* data, int rounds) {
  int scalars[110];
  EACH(i, 110) asm volatile("s_mov_b32 %0, 1" : "=s"(scalars[i]));
  data[thread()] = helper(helper(sum(data[thread()], rounds)));
  EACH(i, 110) asm volatile("; %0" : : "s"(scalars[i]));
}

extern "C" __attribute__((device, noinline)) float device_function(float x, int rounds) { return sum(x, rounds); }
KERNEL void caller(float* data, int rounds) { data[thread()] = device_function(data[thread()], rounds); }

// LLVM makes whole-wave code of the atomic, with -amdgpu-atomic-optimizer-strategy=DPP.
KERNEL void with_whole_wave(float* data, int rounds, int* counter) {
  __atomic_fetch_add(counter, static_cast<int>(sum(data[thread()], rounds)), __ATOMIC_RELAXED);
}

KERNEL void with_own_order(float* data, int rounds) { data[thread()] = sum(data[thread()], rounds, true); }
