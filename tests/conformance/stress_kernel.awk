# Turns a function of llvm-stress into a kernel with divergent branches, in which loads and sums stay live to the end.
BEGIN { print "target triple = \"amdgcn-amd-amdhsa\"" }
/^define / { sub(/define/, "define amdgpu_kernel"); sub(/\{$/, "\"amdgpu-flat-work-group-size\"=\"1,256\" {") }
# llvm-stress knows no address spaces.
/ = alloca / { $0 = $1 " = getelementptr i8, ptr %0, i64 " 64 * NR }
$1 == "br" && $2 == "i1" { print "%taken" NR " = load volatile i1, ptr %2"; $3 = "%taken" NR "," }
$1 ~ /^%[BL][0-9]*$/ {
  type = $4 ~ /^</ ? $4 " x " $6 : $4
  sub(/,/, "", type)
  kept = kept "store volatile " type " " $1 ", ptr %1\n"
}
/ret void/ { printf "%s", kept }
{ print }
