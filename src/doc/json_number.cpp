#include "doc/json_number.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace ksched::doc {

std::optional<std::int64_t> integerIn(std::string_view text) {
  if (const std::optional<std::int64_t> exact = parseInteger(text)) return exact;
  constexpr double kLargestExact = 0x1p53;
  const std::optional<double> number = doubleIn(text);
  if (!number || std::abs(*number) > kLargestExact || *number != std::trunc(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<double> doubleIn(std::string_view text) {
  const std::optional<double> number = parseDouble(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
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
