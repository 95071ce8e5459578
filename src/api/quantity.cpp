#include "api/quantity.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ksched::api {
namespace {

using Nanos = Quantity::Nanos;
using Format = Quantity::Format;

constexpr Nanos kUnit = 1'000'000'000;
// Far past int64, with room left so that no sum of two overflows.
constexpr Nanos kLargest = kUnit * kUnit * kUnit * kUnit;
constexpr std::array<std::string_view, 10> kDecimalSuffixes{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> kBinarySuffixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

struct Suffix {
  Format format;
  std::int64_t tens = 0;
  int twos = 0;
};

std::optional<Suffix> parseSuffix(std::string_view text) {
  for (std::size_t i = 0; i < kDecimalSuffixes.size(); ++i) {
    if (text == kDecimalSuffixes[i]) return Suffix{Format::DecimalSI, 3 * static_cast<std::int64_t>(i) - 9};
  }
  for (std::size_t i = 1; i < kBinarySuffixes.size(); ++i) {
    if (text == kBinarySuffixes[i]) return Suffix{Format::BinarySI, 0, 10 * static_cast<int>(i)};
  }
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  const std::optional<std::int64_t> exponent = parseInteger(text.substr(1));
  if (!exponent) return std::nullopt;
  return Suffix{Format::DecimalExponent, static_cast<std::int32_t>(*exponent)};
}

// Multiplies a decimal number in place; the factor is at most 2^60.
void multiplyDigits(std::string& digits, std::uint64_t factor) {
  std::uint64_t carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += static_cast<std::uint64_t>(*digit - '0') * factor;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry != 0) digits.insert(0, std::to_string(carry));
}

// DIGITS times ten to the `shift`, rounded up, and at most kLargest.
Nanos shifted(std::string_view digits, std::int64_t shift) {
  const std::size_t dropped = std::min(digits.size(), static_cast<std::size_t>(std::max<std::int64_t>(-shift, 0)));
  Nanos result = 0;
  for (const char digit : digits.substr(0, digits.size() - dropped)) {
    result = std::min(result * 10 + (digit - '0'), kLargest);
  }
  for (; shift > 0 && result != 0 && result < kLargest; --shift) result *= 10;
  const bool inexact = digits.find_first_not_of('0', digits.size() - dropped) != std::string_view::npos;
  return result + (inexact ? 1 : 0);
}

std::int64_t roundedAwayFromZero(Nanos nanos, std::int64_t unit) {
  // Dividing 128 bits is a library call, and most amounts fit in 64.
  if (nanos >= 0 && nanos <= INT64_MAX - unit) return (static_cast<std::int64_t>(nanos) + unit - 1) / unit;
  return static_cast<std::int64_t>((nanos + (nanos < 0 ? 1 - unit : unit - 1)) / unit);
}

std::string digitsOf(Nanos number) {
  std::string digits;
  for (; number != 0; number /= 10) digits += static_cast<char>('0' + static_cast<int>(number % 10));
  return {digits.rbegin(), digits.rend()};
}

}  // namespace

Quantity::Quantity(Nanos nanos, Format format, int scale)
    : nanos_(std::clamp(nanos, -kLargest, kLargest)), format_(format), scale_(static_cast<std::int8_t>(scale)) {}

std::optional<Quantity> Quantity::parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::string digits(takeDigits(text));
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = takeDigits(text);
    digits += fraction;
  }
  const std::optional<Suffix> suffix = parseSuffix(text);
  if (!suffix) return std::nullopt;

  if (suffix->twos != 0) multiplyDigits(digits, std::uint64_t{1} << suffix->twos);
  const std::int64_t scale = suffix->tens - static_cast<std::int64_t>(fraction.size());
  Nanos nanos = shifted(digits, scale + 9);
  Format format = suffix->format;
  if (format == Format::BinarySI) {
    nanos = std::min(nanos, INT64_MAX * kUnit);
    if (nanos > 0 && nanos < kUnit) format = Format::DecimalSI;
  }
  return Quantity(negative ? -nanos : nanos, format, static_cast<int>(std::clamp<std::int64_t>(scale, -9, 27)));
}

Quantity Quantity::ofUnits(std::int64_t units, Format format) { return {units * kUnit, format, 0}; }
Quantity Quantity::ofMillis(std::int64_t millis, Format format) { return {millis * (kUnit / 1000), format, -3}; }

std::int64_t Quantity::value() const { return roundedAwayFromZero(nanos_, 1'000'000'000); }
std::int64_t Quantity::milliValue() const { return roundedAwayFromZero(nanos_, 1'000'000); }

Nanos Quantity::digitsAt(int scale) const {
  Nanos digits = nanos_;
  for (int power = -9; power < scale; ++power) digits /= 10;
  return digits;
}

Quantity& Quantity::operator+=(const Quantity& other) {
  if (isZero()) return *this = other;
  if (other.isZero()) return *this;
  return *this = Quantity(nanos_ + other.nanos_, format_, std::min(scale_, other.scale_));
}

Quantity& Quantity::operator-=(const Quantity& other) { return *this += -other; }

Quantity Quantity::operator-() const { return {-nanos_, format_, scale_}; }

Quantity Quantity::operator*(std::int64_t factor) const {
  const Nanos size = factor < 0 ? -Nanos{factor} : Nanos{factor};
  const Nanos bound = size == 0 ? kLargest : kLargest / size + 1;
  return {std::clamp(nanos_, -bound, bound) * factor, format_, scale_};
}

std::string toString(const Quantity& quantity) {
  if (quantity.isZero()) return "0";
  const std::string_view sign = quantity.nanos() < 0 ? "-" : "";
  Nanos amount = quantity.nanos() < 0 ? -quantity.nanos() : quantity.nanos();
  std::size_t step = 0;
  if (quantity.format() == Format::BinarySI && amount >= 1024 * kUnit && amount % kUnit == 0) {
    for (amount /= kUnit; amount % 1024 == 0 && step + 1 < kBinarySuffixes.size(); ++step) amount /= 1024;
    return concat(sign, digitsOf(amount), kBinarySuffixes[step]);
  }
  const bool exponent = quantity.format() == Format::DecimalExponent;
  for (; amount % 1000 == 0 && (exponent || step + 1 < kDecimalSuffixes.size()); ++step) amount /= 1000;
  if (exponent && step != 3) return concat(sign, digitsOf(amount), 'e', 3 * static_cast<int>(step) - 9);
  return concat(sign, digitsOf(amount), kDecimalSuffixes[step]);
}

}  // namespace ksched::api
