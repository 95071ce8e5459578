#include "doc/yaml_scalar.h"

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/lists.h"
#include "base/text.h"
#include "doc/json_number.h"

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
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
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
  const std::optional<double> number = doubleIn(digits);
  if (!number || digits.starts_with('-')) return false;
  json += jsonNumber(negative ? -*number : *number);
  return true;
}

}  // namespace

bool resolvePlainScalar(std::string_view text, std::string& json) {
  const char first = text.empty() ? '~' : text[0];
  if (isDigit(first) || first == '-' || first == '+' || first == '.') return resolveNumber(text, json);
  // Most scalars are none of the words below, which their length or first letter shows at once.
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

}  // namespace ksched::doc
