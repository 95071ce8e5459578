#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ksched {

// Folds `value` into `seed` (the SplitMix64 finalizer). Also our source of seeded choices.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed * 0x9e3779b97f4a7c15ULL + value + 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

// FNV-1a.
constexpr std::uint64_t fnv1a(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325ULL;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3ULL;
  return hash;
}

// MurmurHash64A. Ties and the names of new revisions come from it, so it cannot be std::hash, which differs from one
// standard library to the next.
inline std::uint64_t murmurHash(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kFactor = 0xc6a4a7935bd1e995ULL, kSeed = 0xc70f6907;
  const auto folded = [](std::uint64_t bits) { return bits ^ (bits >> 47); };
  std::uint64_t hash = kSeed ^ (text.size() * kFactor), word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    hash = (hash ^ (folded(word * kFactor) * kFactor)) * kFactor;
  }
  word = 0;
  for (std::size_t i = 0; i < text.size(); ++i) word |= std::uint64_t{static_cast<unsigned char>(text[i])} << (8 * i);
  if (!text.empty()) hash = (hash ^ word) * kFactor;
  return folded(folded(hash) * kFactor);
}

}  // namespace ksched
