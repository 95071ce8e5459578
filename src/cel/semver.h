#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ksched::cel {

// A version of semver.org, less its build metadata, which no comparison reads.
struct Semver {
  std::array<std::uint64_t, 3> numbers{};
  std::vector<std::variant<std::uint64_t, std::string>> prerelease;  // numbers rank below words
};

std::strong_ordering compare(const Semver& a, const Semver& b);

// The version, or the real parser's error. A lenient parse accepts "v8.0" and "01.2.3".
std::variant<Semver, std::string> parseSemver(std::string_view text, bool lenient);

}  // namespace ksched::cel
