#include "base/json_string.h"

#include <array>

#include "base/text.h"

namespace ksched {

void appendJsonString(std::string& out, std::string_view text) {
  static constexpr std::array<bool, 256> kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (std::size_t byte = 0x20; byte < plain.size(); ++byte)
      plain[byte] = byte != '"' && byte != '\\' && byte != 0x7f;
    return plain;
  }();
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  out += '"';
  std::size_t plain = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (kIsPlain[byte]) continue;
    out += text.substr(plain, at - plain);
    plain = at + 1;
    if (const std::size_t known = kEscaped.find(text[at]); known != std::string_view::npos) {
      out += {'\\', kLetters[known]};
    } else {
      out += "\\u00" + hexByte(byte);
    }
  }
  out += text.substr(plain);
  out += '"';
}

}  // namespace ksched
