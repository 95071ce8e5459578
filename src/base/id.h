#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace ksched {

// An index into the arrays of one kind of thing. The default is "none".
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

  constexpr std::uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != kNone; }
  constexpr bool operator==(const Id&) const = default;
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  std::uint32_t index_ = kNone;
};

}  // namespace ksched

template <class Tag>
struct std::hash<ksched::Id<Tag>> {
  std::size_t operator()(ksched::Id<Tag> id) const noexcept { return id.index(); }
};
