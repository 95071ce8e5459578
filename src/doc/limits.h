#pragma once

#include <cstddef>
#include <cstdint>

// Each is far above real use; docs/input.md states them.
namespace ksched::doc {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{32} << 30;  // unpacked
// gzip packs a dump about 100 times at best. Past the allowance, a file may not grow more than this.
inline constexpr std::uint64_t kUnpackGrowth = 500;
inline constexpr std::uint64_t kUnpackAllowanceBytes = std::uint64_t{32} << 20;
// One document, or one item of a List.
inline constexpr std::size_t kMaxPieceBytes = std::size_t{512} << 20;
inline constexpr std::size_t kMaxDepth = 200;
// Aliases may add this much to a document, and kAliasGrowth times its size.
inline constexpr std::size_t kAliasAllowanceBytes = std::size_t{1} << 20;
inline constexpr std::size_t kAliasGrowth = 100;

}  // namespace ksched::doc
