; One kernel for each kind of input that the hardware or the runtime sets up, and for each kind of state that MIR loses.
target triple = "amdgcn-amd-amdhsa"

@fixed = internal addrspace(3) global [64 x i32] poison
@dynamic = external addrspace(3) global [0 x i8]

define amdgpu_kernel void @nothing() {
  ret void
}

define amdgpu_kernel void @workgroup_x(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @workgroup_z_and_thread_y(ptr addrspace(1) %out) {
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %sum = add i32 %z, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dispatch_and_queue(ptr addrspace(1) %out) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %queue = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  %id = call i64 @llvm.amdgcn.dispatch.id()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  store volatile ptr addrspace(4) %packet, ptr addrspace(1) %out
  store volatile ptr addrspace(4) %queue, ptr addrspace(1) %out
  store volatile i64 %id, ptr addrspace(1) %out
  store volatile i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i32 inreg %step) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %product = mul i32 %x, %step
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @"hidden arguments and LDS"(i32 %index) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %workgroups = load i32, ptr addrspace(4) %hidden
  %in_fixed = getelementptr i32, ptr addrspace(3) @fixed, i32 %index
  %in_dynamic = getelementptr i32, ptr addrspace(3) @dynamic, i32 %index
  store volatile i32 %workgroups, ptr addrspace(3) %in_fixed
  fence syncscope("workgroup") release, !mmra !0
  store volatile i32 %workgroups, ptr addrspace(3) %in_dynamic
  ret void
}

define amdgpu_kernel void @division_and_branch(ptr addrspace(1) %out, float %a, float %b) {
  %is_less = fcmp olt float %a, %b
  br i1 %is_less, label %divide, label %done
divide:
  %quotient = fdiv float %a, %b
  store float %quotient, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define internal void @realigns(i32 %index) noinline {
  %array = alloca [4 x i32], align 128, addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 1, ptr addrspace(5) %element
  ret void
}

define amdgpu_kernel void @scratch_and_call(i32 %index) {
  %array = alloca [4 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 1, ptr addrspace(5) %element
  call void @realigns(i32 %index)
  ret void
}

define amdgpu_kernel void @growing_stack(i32 %size) {
  %array = alloca i32, i32 %size, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
