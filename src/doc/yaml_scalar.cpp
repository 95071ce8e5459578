#include "doc/yaml_scalar.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::doc {
namespace {

bool isAmong(std::string_view text, std::initializer_list<std::string_view> words) { return contains(words, text); }

std::optional<std::uint64_t> parseWithBasePrefix(std::string_view digits) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char letter = static_cast<char>(digits[1] | 0x20);
    base = letter == 'x' ? 16 : (letter == 'b' ? 2 : 8);
    digits.remove_prefix(letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1);
  }
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

bool resolveNumber(std::string_view text, std::string& json) {
  if (text.find_first_not_of("0123456789abcdefABCDEFxXoO_.+-") != std::string_view::npos) return false;
  const bool negative = text[0] == '-';
  std::string digits(text.substr(negative || text[0] == '+' ? 1 : 0));
  std::erase(digits, '_');
  if (const std::optional<std::uint64_t> whole = parseWithBasePrefix(digits)) {
    if (negative && *whole != 0) json += '-';
    append(json, *whole);
    return true;
  }
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc() || end != last || digits.starts_with('-')) return false;
  json += jsonNumber(negative ? -number : number);
  return true;
}

}  // namespace

bool resolvePlainScalar(std::string_view text, std::string& json) {
  const char first = text.empty() ? '~' : text[0];
  if ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.') return resolveNumber(text, json);
  if (text.size() > 5) return false;
  const char letter = static_cast<char>(first | 0x20);
  if (letter != 'y' && letter != 'n' && letter != 'o' && letter != 't' && letter != 'f' && first != '~') return false;
  if (isAmong(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) {
    json += "true";
  } else if (isAmong(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) {
    json += "false";
  } else if (isAmong(text, {"", "~", "null", "Null", "NULL"})) {
    json += "null";
  } else {
    return false;
  }
  return true;
}

std::string jsonNumber(double number) {
  const double size = std::abs(number);
  const bool plain = size == 0 || (size >= 1e-6 && size < 1e17);
  std::array<char, 48> text{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::string written(text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format).ptr);
  if (size < 1e17 || size >= 1e21) return written;
  // The fixed format would give every digit of the double, where Go pads the shortest with zeros.
  const std::size_t exponent = written.find('e');
  const std::size_t length = std::stoul(written.substr(exponent + 1)) + (number < 0 ? 2 : 1);
  written.resize(exponent);
  std::erase(written, '.');
  written.resize(length, '0');
  return written;
}

}  // namespace ksched::doc
