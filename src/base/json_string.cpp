#include "base/json_string.h"

namespace ksched {

void appendJsonString(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  out += '"';
  std::size_t plain = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= 0x20 && byte != '"' && byte != '\\' && byte != 0x7f) continue;
    out += text.substr(plain, at - plain);
    plain = at + 1;
    if (const std::size_t known = kEscaped.find(text[at]); known != std::string_view::npos) {
      out += {'\\', kLetters[known]};
    } else {
      out += {'\\', 'u', '0', '0', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  out += text.substr(plain);
  out += '"';
}

std::string jsonQuoted(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

}  // namespace ksched
