#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"

namespace ksched {

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, Symbol text) { out += text.text(); }
inline void append(std::string& out, char letter) { out += letter; }
template <std::integral Number>
void append(std::string& out, Number number) {
  out += std::to_string(number);
}

// Joins strings, Symbols, characters and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string out;
  std::string_view before;
  for (const auto& part : parts) {
    out += before;
    append(out, part);
    before = separator;
  }
  return out;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator);

inline constexpr std::string_view kWhiteSpace = " \t\r\n";
std::string_view trimmed(std::string_view text, std::string_view blanks = kWhiteSpace);

// Of ASCII letters only.
std::string lowerCase(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);

inline constexpr std::string_view kDigits = "0123456789";
constexpr bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
// Cuts the digits off the front of `text`; there may be none.
std::string_view takeDigits(std::string_view& text);

// "1b".
std::string hexByte(unsigned char byte);

// As Go's %q.
std::string goQuoted(std::string_view text);
// One word for a POSIX shell, quoted only if it needs to be.
std::string shellWord(std::string_view word);

// As Go's strconv.ParseInt in base 10: an optional sign, then digits and nothing else.
std::optional<std::int64_t> parseInteger(std::string_view text);
// A decimal number, "inf" or "nan", with no plus sign in front. One that is too large reads as infinite.
std::optional<double> parseDouble(std::string_view text);
// As Go's strconv.ParseBool: 1, t, T, true, True or TRUE, and the same for false.
std::optional<bool> parseBool(std::string_view text);

// For an enum whose `namesOf(Enum)` lists its spellings in the order of its values.
template <class Enum>
std::string_view nameOf(Enum value) {
  return namesOf(value)[static_cast<std::size_t>(value)];
}
template <class Enum>
std::optional<Enum> parseEnum(std::string_view name) {
  constexpr auto kNames = namesOf(Enum{});
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace ksched
