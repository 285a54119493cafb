// The source of tests/data/kernels. Clobbers fix the counts, so that tests can state them.
#define KERNEL extern "C" __attribute__((global))

KERNEL __attribute__((amdgpu_flat_work_group_size(256, 256))) void wide() {
  __attribute__((shared)) static volatile char tile[4096];
  tile[0] = 1;
  asm volatile("" ::: "v4", "a127", "s39");
}

KERNEL __attribute__((amdgpu_flat_work_group_size(1, 256), amdgpu_waves_per_eu(1, 2))) void capped() {
  asm volatile("" ::: "v9");
}
