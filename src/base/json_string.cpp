#include "base/json_string.h"

#include "base/text.h"

namespace ksched {

void appendJsonString(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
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
      out += "\\u00" + hexByte(byte);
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
