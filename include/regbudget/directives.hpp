// Opt-in: the lines of an .amdhsa_kernel block that declare a kernel's registers, and a check of the fields that they
// become.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/hardware/descriptor.hpp>
#include <string_view>

namespace regbudget {

/// One line for the assembler: the name, such as ".amdhsa_next_free_vgpr", a space and the value.
struct Directive {
  std::string_view name{};  ///< With its leading dot.
  std::uint32_t value = 0;  ///< Its operand.

  friend constexpr bool operator==(const Directive&, const Directive&) = default;
};

/// An error if one of `fields` is wider than its bits in a descriptor.
[[nodiscard]] constexpr Maybe<Error> validate(const DescriptorFields& fields) {
  const auto too_wide = [](std::string_view field, std::uint32_t value) {
    return Error{.code = ErrorCode::too_many_registers, .subject = field, .value = value};
  };
  if (fields.vgpr_field > 63) return too_wide("vgpr_field", fields.vgpr_field);
  if (fields.sgpr_field > 15) return too_wide("sgpr_field", fields.sgpr_field);
  if (fields.accum_field > 63) return too_wide("accum_field", fields.accum_field);
  return {};
}

class Directives;

/// The directives for `usage`, whose SGPRs include the special ones that are `used`: by default, all. Only those that
/// the GPU's assembler accepts are listed. Fails if a count is more than a wave can address.
constexpr Result<Directives> directives(const Target& target, Usage usage,
                                        SpecialSgprs used = detail::every_special_sgpr);

/// A range of `Directive`.
class Directives {
 public:
  ///@{
  /// It is a standard range.
  [[nodiscard]] constexpr const Directive* begin() const { return lines_.data(); }
  [[nodiscard]] constexpr const Directive* end() const { return lines_.data() + size_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  ///@}

  friend constexpr bool operator==(const Directives&, const Directives&) = default;

 private:
  friend constexpr Result<Directives> directives(const Target& target, Usage usage, SpecialSgprs used);

  constexpr void add(std::string_view name, std::uint32_t value) { lines_[size_++] = {name, value}; }

  std::array<Directive, 6> lines_{};
  std::size_t size_ = 0;
};

constexpr Result<Directives> directives(const Target& target, Usage usage, SpecialSgprs used) {
  const Gpu& gpu = target.gpu();
  const bool is_shared = gpu.agpr_file == AgprFile::shared;
  usage.vgprs = detail::beside_agprs(gpu.agpr_file, usage.vgprs, usage.agprs);
  if (const Result<DescriptorFields> fields = encode_descriptor(target, usage); !fields) return fields.error();
  // Where no directive can turn flat scratch off, the assembler counts it.
  const bool may_choose_flat_scratch = detail::has_flat_scratch_sgprs(gpu) && !gpu.has_architected_flat_scratch;
  if (!may_choose_flat_scratch) used.flat_scratch = true;
  const Sgprs named = usage.sgprs - detail::special_sgprs(target, used);
  if (named > gpu.addressable_sgprs)
    return Error{.code = ErrorCode::too_many_registers, .subject = "sgprs", .value = usage.sgprs.value()};

  Directives lines;
  lines.add(".amdhsa_next_free_vgpr", total_vgprs(target, usage.vgprs, usage.agprs).value());
  lines.add(".amdhsa_next_free_sgpr", named.value());
  if (is_shared) lines.add(".amdhsa_accum_offset", accum_offset(usage.vgprs).value());
  lines.add(".amdhsa_reserve_vcc", used.vcc ? 1 : 0);
  if (may_choose_flat_scratch) lines.add(".amdhsa_reserve_flat_scratch", used.flat_scratch ? 1 : 0);
  // The unit of the VGPR field depends on it.
  if (gpu.has_wave32 && gpu.has_wave64) lines.add(".amdhsa_wavefront_size32", target.wave_size() == 32 ? 1 : 0);
  return lines;
}

}  // namespace regbudget
