#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ksched::api {

// A Kubernetes quantity, exact to a billionth. Equality and order are by value.
class Quantity {
 public:
  enum class Format : std::uint8_t { DecimalSI, BinarySI, DecimalExponent };
  __extension__ using Nanos = __int128;

  Quantity() = default;
  static std::optional<Quantity> parse(std::string_view text);
  static Quantity ofUnits(std::int64_t units, Format format = Format::DecimalSI);
  static Quantity ofMillis(std::int64_t millis, Format format = Format::DecimalSI);

  // Both round away from zero, and wrap past 64 bits as Go's do.
  std::int64_t value() const;
  std::int64_t milliValue() const;

  Nanos nanos() const { return nanos_; }
  Format format() const { return format_; }
  // The power of ten that Go's parser keeps: -1 for 2.5, 3 for 1k, 0 for 3Gi. Sums take the lower one.
  int scale() const { return scale_; }
  // The amount in units of ten to the `scale`, which is -9 or more. Rounds towards zero.
  Nanos digitsAt(int scale) const;
  bool isZero() const { return nanos_ == 0; }

  Quantity& operator+=(const Quantity& other);
  Quantity& operator-=(const Quantity& other);
  friend Quantity operator+(Quantity a, const Quantity& b) { return a += b; }
  friend Quantity operator-(Quantity a, const Quantity& b) { return a -= b; }
  Quantity operator-() const;
  Quantity operator*(std::int64_t factor) const;

  bool operator==(const Quantity& other) const { return nanos_ == other.nanos_; }
  std::strong_ordering operator<=>(const Quantity& other) const { return nanos_ <=> other.nanos_; }

 private:
  Quantity(Nanos nanos, Format format, int scale);

  Nanos nanos_ = 0;
  Format format_ = Format::DecimalSI;
  std::int8_t scale_ = 0;
};

// The canonical form, as the API server stores it: 1.5Gi is 1536Mi.
std::string toString(const Quantity& quantity);

}  // namespace ksched::api
