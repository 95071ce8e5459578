#include "base/time.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/text.h"

namespace ksched {
namespace {

__extension__ using Wide = __int128;
constexpr std::int64_t kSecond = seconds(1).nanos;

// "0.DIGITS" times `unit`, rounded down.
std::int64_t fractionOf(std::string_view digits, std::int64_t unit) {
  Wide numerator = 0;
  Wide denominator = 1;
  for (const char digit : digits.substr(0, 18)) {
    numerator = numerator * 10 + (digit - '0');
    denominator *= 10;
  }
  return static_cast<std::int64_t>(numerator * unit / denominator);
}

// Whether `text` starts as `shape` does, where a 0 stands for any digit.
bool hasShape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() && std::equal(shape.begin(), shape.end(), text.begin(), [](char want, char got) {
           return want == '0' ? isDigit(got) : want == got;
         });
}

int numberAt(std::string_view text, std::size_t at, std::size_t size) {
  int number = 0;
  for (const char digit : text.substr(at, size)) number = number * 10 + (digit - '0');
  return number;
}

// `amount` over `unit`, a power of ten, without trailing zeros: "1.5".
std::string decimal(std::uint64_t amount, std::uint64_t unit) {
  std::string fraction = std::to_string(unit + amount % unit).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return concat(amount / unit, fraction.empty() ? "" : ".", fraction);
}

}  // namespace

std::optional<Time> parseTime(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!hasShape(text, kShape) && !hasShape(text, "0000-00-00 00:00:00")) return std::nullopt;
  const std::chrono::year_month_day date =
      std::chrono::year(numberAt(text, 0, 4)) / numberAt(text, 5, 2) / numberAt(text, 8, 2);
  const std::int64_t hour = numberAt(text, 11, 2), minute = numberAt(text, 14, 2), second = numberAt(text, 17, 2);
  if (!date.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  text.remove_prefix(kShape.size());

  std::int64_t fraction = 0;
  if (hasShape(text, ".0")) {
    text.remove_prefix(1);
    fraction = fractionOf(takeDigits(text), kSecond);
  }
  std::int64_t offsetMinutes = 0;
  if (text.size() == 6 && (hasShape(text, "+00:00") || hasShape(text, "-00:00"))) {
    offsetMinutes = (text[0] == '-' ? -1 : 1) * (60L * numberAt(text, 1, 2) + numberAt(text, 4, 2));
  } else if (text != "Z") {
    return std::nullopt;
  }
  constexpr std::int64_t kStartOf1950 = -631'152'000, kStartOf2200 = 7'258'118'400;
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const std::int64_t whole = ((days * 24 + hour) * 60 + minute - offsetMinutes) * 60 + second;
  const std::int64_t kept = std::clamp(whole, kStartOf1950, kStartOf2200);
  return Time{kept * kSecond + (kept == whole ? fraction : 0)};
}

std::string toString(Time time) {
  const std::chrono::sys_time<std::chrono::nanoseconds> moment{std::chrono::nanoseconds(time.nanos)};
  const auto day = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(moment - day);
  const auto padded = [](std::int64_t number, std::size_t width = 2) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  };
  return concat(padded(static_cast<int>(date.year()), 4), '-', padded(static_cast<unsigned>(date.month())), '-',
                padded(static_cast<unsigned>(date.day())), 'T', padded(clock.hours().count()), ':',
                padded(clock.minutes().count()), ':', padded(clock.seconds().count()),
                decimal(static_cast<std::uint64_t>(clock.subseconds().count()), kSecond).substr(1), 'Z');
}

std::optional<Duration> parseDuration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 8> kUnits{{{"ns", 1},
                                                                             {"us", 1000},
                                                                             {"µs", 1000},
                                                                             {"μs", 1000},
                                                                             {"ms", 1'000'000},
                                                                             {"s", kSecond},
                                                                             {"m", 60 * kSecond},
                                                                             {"h", 3600 * kSecond}}};
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return Duration{};
  if (text.empty()) return std::nullopt;
  Wide total = 0;
  while (!text.empty()) {
    const std::string_view whole = takeDigits(text);
    std::string_view fraction;
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      fraction = takeDigits(text);
    }
    const std::string_view name = text.substr(0, text.find_first_of(".0123456789"));
    text.remove_prefix(name.size());
    const auto* unit = std::find_if(kUnits.begin(), kUnits.end(), [&](const auto& row) { return row.first == name; });
    const std::optional<std::int64_t> count = whole.empty() ? 0 : parseInteger(whole);
    if ((whole.empty() && fraction.empty()) || unit == kUnits.end() || !count) return std::nullopt;
    total += Wide{*count} * unit->second + fractionOf(fraction, unit->second);
    if (total > INT64_MAX) return std::nullopt;
  }
  return Duration{static_cast<std::int64_t>(negative ? -total : total)};
}

std::string toString(Duration duration) {
  const bool negative = duration.nanos < 0;
  const auto bits = static_cast<std::uint64_t>(duration.nanos);
  const std::uint64_t nanos = negative ? -bits : bits;
  const std::string_view sign = negative ? "-" : "";
  if (nanos == 0) return "0s";
  if (nanos < 1000) return concat(sign, nanos, "ns");
  if (nanos < 1'000'000) return concat(sign, decimal(nanos, 1000), "µs");
  if (nanos < kSecond) return concat(sign, decimal(nanos, 1'000'000), "ms");
  constexpr std::uint64_t kMinute = 60 * kSecond;
  const std::uint64_t wholeMinutes = nanos / kMinute;
  return concat(sign, wholeMinutes >= 60 ? concat(wholeMinutes / 60, 'h') : "",
                wholeMinutes > 0 ? concat(wholeMinutes % 60, 'm') : "", decimal(nanos % kMinute, kSecond), 's');
}

}  // namespace ksched
