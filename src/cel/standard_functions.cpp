// size(), conversions and optionals.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/functions.h"

namespace ksched::cel {
namespace {

Value sizeOf(const Arguments& in) {
  if (const auto* list = in.values[0].as<ListPtr>()) return {std::int64_t{std::ssize(**list)}};
  if (const auto* map = in.values[0].as<MapPtr>()) {
    const std::size_t size = (*map)->keys().size();
    in.budget.spend(size);
    return {static_cast<std::int64_t>(size)};
  }
  const std::string& text = in.text(0);
  return {std::int64_t{std::ssize(text) - std::count_if(text.begin(), text.end(), continuesCharacter)}};
}

NotModelled unknownConversion(const Value& value, std::string_view type) {
  return NotModelled(concat(type, "() of this ", typeName(value)));
}

Value convertToInt(const Arguments& in) {
  const Value& value = in.values[0];
  if (value.is<std::int64_t>()) return value;
  if (const auto* text = value.as<std::string>()) {
    const std::optional<std::int64_t> number = parseInteger(*text);
    return number ? Value{*number} : errorValue("type conversion error from 'string' to 'int'");
  }
  const bool fits =
      value.is<double>() ? std::abs(value.get<double>()) < 0x1p63 : value.get<std::uint64_t>() <= INT64_MAX;
  if (!fits) return errorValue("integer overflow");
  return {value.is<double>() ? static_cast<std::int64_t>(value.get<double>())
                             : static_cast<std::int64_t>(value.get<std::uint64_t>())};
}

Value convertToUint(const Arguments& in) {
  if (in.values[0].is<std::uint64_t>()) return in.values[0];
  if (!in.values[0].is<std::int64_t>()) throw unknownConversion(in.values[0], "uint");
  return in.integer(0) < 0 ? errorValue("unsigned integer overflow") : Value{static_cast<std::uint64_t>(in.integer(0))};
}

Value convertToBool(const Arguments& in) {
  if (in.values[0].is<bool>()) return in.values[0];
  const std::optional<bool> truth = parseBool(in.text(0));
  return truth ? Value{*truth} : errorValue("type conversion error from 'string' to 'bool'");
}

Value doubleFromText(const Value& value) {
  const std::string& text = value.get<std::string>();
  const std::optional<double> number = parseDouble(text);
  if (number && std::isfinite(*number)) return {*number};
  // Go also reads a plus sign, hexadecimal, infinity and NaN.
  if (number || text.starts_with('+') || text.find_first_of("xX") <= 2) throw unknownConversion(value, "double");
  return errorValue("type conversion error from 'string' to 'double'");
}

Value convertToDouble(const Arguments& in) {
  if (in.values[0].is<std::string>()) return doubleFromText(in.values[0]);
  if (const auto* number = in.values[0].as<std::int64_t>()) return {static_cast<double>(*number)};
  if (const auto* number = in.values[0].as<std::uint64_t>()) return {static_cast<double>(*number)};
  return in.values[0];
}

Value convertToString(const Arguments& in) {
  if (const auto* number = in.values[0].as<std::int64_t>()) return {concat(*number)};
  if (const auto* number = in.values[0].as<std::uint64_t>()) return {concat(*number)};
  if (const auto* truth = in.values[0].as<bool>()) return {std::string(*truth ? "true" : "false")};
  if (!in.values[0].is<std::string>()) throw unknownConversion(in.values[0], "string");
  return in.values[0];
}

Value optionalContent(const Arguments& in) {
  const auto& value = in.values[0].get<Optional>().value;
  return value ? *value : errorValue("optional.none() dereference");
}

constexpr auto kStandardFunctions = std::to_array<Function>({
    {"size", Style::Either, "s l m", sizeOf, Function::Mismatch::NamesFunction},
    {"int", Style::Global, "i u d s", convertToInt},
    {"uint", Style::Global, "i u d s", convertToUint},
    {"double", Style::Global, "i u d s", convertToDouble},
    {"bool", Style::Global, "b s", convertToBool},
    {"string", Style::Global, "b i u d s", convertToString},
    {"dyn", Style::Global, "*", [](const Arguments& in) { return in.values[0]; }},

    {"optional.of", Style::Global, "*", [](const Arguments& in) { return optionalValue(in.values[0]); }},
    {"optional.none", Style::Global, "", [](const Arguments&) { return optionalValue(std::nullopt); }},
    {"hasValue", Style::Method, "o",
     [](const Arguments& in) { return Value{in.values[0].get<Optional>().value != nullptr}; }},
    {"value", Style::Method, "o", optionalContent},
});

}  // namespace

std::span<const Function> standardFunctions() { return kStandardFunctions; }

}  // namespace ksched::cel
