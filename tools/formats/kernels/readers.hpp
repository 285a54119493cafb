// One reader for each form in which kernels come. Each finds nothing in text of another form.
#pragma once

#include <string_view>

#include "formats/kernels/findings.hpp"

namespace regbudget::tool {

inline constexpr std::string_view no_kernels = "the code object has no kernels";

inline constexpr std::string_view mesa_note =
    "Mesa gives scratch in bytes for a whole wave, and waves by its own rules";

// An ELF file for AMDGPU, linked or not, of version 3 to 6 or for PAL.
Findings read_code_object(std::string_view bytes);

// Assembly with .amdhsa_kernel directives or metadata, and the metadata as llvm-readelf prints it. The assembler is run
// only if a figure depends on it. Without one, such a text is skipped.
Findings read_assembly(std::string_view text, const isa::AssemblerOptions* assembler = nullptr);

// The remarks of kernel-resource-usage, anywhere in a build log or as the YAML of an optimization record.
Findings read_remarks(std::string_view text);

// The "; Kernel info" comment without its descriptor, and the statistics that RADV prints.
Findings read_summaries(std::string_view text);

// The lines that grep leaves of the metadata.
Findings read_grepped_metadata(std::string_view text);

// RadeonSI's statistics for shader-db, and the kernel trace of AMD's OpenMP runtime.
Findings read_one_line_statistics(std::string_view text);

// All these forms of text, since one file may join several outputs.
Findings read_text(std::string_view text, const isa::AssemblerOptions* assembler);

}  // namespace regbudget::tool
