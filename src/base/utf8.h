#pragma once

#include <bit>
#include <cstddef>
#include <string_view>

namespace ksched {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  // in bytes; 0 if they are not UTF-8
};

constexpr bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// `text` must not be empty.
constexpr Character firstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || text.size() < length) return {};
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!continuesCharacter(byte)) return {};
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  const char32_t least = length == 2 ? 0x80 : (length == 3 ? 0x800 : 0x10000);
  if (code < least || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {code, length};
}

}  // namespace ksched
