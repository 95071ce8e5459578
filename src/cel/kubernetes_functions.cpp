// What Kubernetes adds for quantities and versions.
#include <array>
#include <cmath>

#include "cel/functions.h"

namespace ksched::cel {
namespace {

using Nanos = api::Quantity::Nanos;

// Of two quantities or two versions.
std::int64_t comparison(const Arguments& in) {
  const Value& a = in.values[0];
  const Value& b = in.values[1];
  const std::strong_ordering found = a.is<Semver>() ? compare(a.get<Semver>(), b.get<Semver>())
                                                    : a.get<Amount>().quantity <=> b.get<Amount>().quantity;
  return std::is_lt(found) ? -1 : std::is_gt(found) ? 1 : 0;
}

Value amountSum(const Arguments& in, int sign) {
  const auto& a = in.values[0].get<Amount>();
  const Amount b =
      in.values[1].is<Amount>() ? in.values[1].get<Amount>() : Amount{api::Quantity::ofUnits(in.integer(1))};
  return {Amount{a.quantity + b.quantity * sign, a.bigDecimal || b.bigDecimal, true}};
}

Value amountAsInteger(const Arguments& in) {
  const auto& amount = in.values[0].get<Amount>();
  const Nanos units = amount.quantity.digitsAt(0);
  if (amount.bigDecimal || amount.quantity.scale() < 0 || units > INT64_MAX || units < INT64_MIN) {
    return errorValue("cannot convert value to integer");
  }
  return {static_cast<std::int64_t>(units)};
}

// Go multiplies the digits by a power of ten, which rounds twice.
Value amountAsDouble(const Arguments& in) {
  const auto& amount = in.values[0].get<Amount>();
  const int scale = amount.bigDecimal ? -9 : amount.quantity.scale();
  const double power = std::pow(10.0, std::abs(scale));
  return {static_cast<double>(amount.quantity.digitsAt(scale)) * (scale < 0 ? 1 / power : power)};
}

Value amountSign(const Arguments& in) {
  const Nanos nanos = in.values[0].get<Amount>().quantity.nanos();
  return {std::int64_t{nanos < 0 ? -1 : nanos > 0 ? 1 : 0}};
}

Value versionFrom(const Arguments& in) {
  return semverValue(in.text(0), in.values.size() > 1 && in.values[1].get<bool>());
}

template <std::size_t Part>
Value versionNumber(const Arguments& in) {
  return {static_cast<std::int64_t>(in.values[0].get<Semver>().numbers[Part])};
}

constexpr auto kKubernetesFunctions = std::to_array<Function>({
    {"compareTo", Style::Method, "qq vv", [](const Arguments& in) { return Value{comparison(in)}; }},
    {"isGreaterThan", Style::Method, "qq vv", [](const Arguments& in) { return Value{comparison(in) > 0}; }},
    {"isLessThan", Style::Method, "qq vv", [](const Arguments& in) { return Value{comparison(in) < 0}; }},

    {"quantity", Style::Global, "s", [](const Arguments& in) { return quantityValue(in.text(0)); }},
    {"isQuantity", Style::Global, "s",
     [](const Arguments& in) { return Value{!quantityValue(in.text(0)).is<Error>()}; }},
    {"sign", Style::Global, "q", amountSign},
    {"add", Style::Method, "qq qi", [](const Arguments& in) { return amountSum(in, 1); }},
    {"sub", Style::Method, "qq qi", [](const Arguments& in) { return amountSum(in, -1); }},
    {"asInteger", Style::Method, "q", amountAsInteger},
    {"isInteger", Style::Method, "q", [](const Arguments& in) { return Value{!amountAsInteger(in).is<Error>()}; }},
    {"asApproximateFloat", Style::Method, "q", amountAsDouble},

    {"semver", Style::Global, "s sb", versionFrom},
    {"isSemver", Style::Global, "s sb", [](const Arguments& in) { return Value{!versionFrom(in).is<Error>()}; }},
    {"major", Style::Method, "v", versionNumber<0>},
    {"minor", Style::Method, "v", versionNumber<1>},
    {"patch", Style::Method, "v", versionNumber<2>},
});

}  // namespace

std::span<const Function> kubernetesFunctions() { return kKubernetesFunctions; }

}  // namespace ksched::cel
