#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ksched {

struct Duration {
  std::int64_t nanos = 0;

  double inSeconds() const { return static_cast<double>(nanos) / 1e9; }
  auto operator<=>(const Duration&) const = default;
  constexpr Duration operator+(Duration other) const { return {nanos + other.nanos}; }
  constexpr Duration operator-(Duration other) const { return {nanos - other.nanos}; }
};

constexpr Duration milliseconds(std::int64_t count) { return {count * 1'000'000}; }
constexpr Duration seconds(std::int64_t count) { return {count * 1'000'000'000}; }
constexpr Duration minutes(std::int64_t count) { return seconds(60 * count); }

// A moment on an object or on the virtual clock. Nothing reads the wall clock.
struct Time {
  std::int64_t nanos = 0;  // since 1970

  auto operator<=>(const Time&) const = default;
  constexpr Time operator+(Duration later) const { return {nanos + later.nanos}; }
  constexpr Duration operator-(Time earlier) const { return {nanos - earlier.nanos}; }
};

// RFC 3339, or with a space for its T. Years outside 1950 to 2200 are clamped, so that differences cannot overflow.
std::optional<Time> parseTime(std::string_view text);
std::string toString(Time time);

// As Go's time.ParseDuration and Duration.String.
std::optional<Duration> parseDuration(std::string_view text);
std::string toString(Duration duration);

}  // namespace ksched
