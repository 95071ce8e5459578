#include "cel/functions.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::cel {
namespace {

using Nanos = api::Quantity::Nanos;
constexpr Nanos kNanosInUnit = 1'000'000'000;

Value sizeOf(const Arguments& in) {
  if (const auto* list = in.values[0].as<ListPtr>()) return {std::int64_t{std::ssize(**list)}};
  if (const auto* map = in.values[0].as<MapPtr>()) {
    const std::size_t size = (*map)->keys().size();
    in.budget.spend(size);
    return {static_cast<std::int64_t>(size)};
  }
  const auto startsCodePoint = [](char byte) { return (byte & 0xc0) != 0x80; };
  return {std::int64_t{std::count_if(in.text(0).begin(), in.text(0).end(), startsCodePoint)}};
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
  const auto isOneOf = [&](std::initializer_list<std::string_view> words) { return contains(words, in.text(0)); };
  if (isOneOf({"1", "t", "T", "true", "True", "TRUE"})) return {true};
  if (isOneOf({"0", "f", "F", "false", "False", "FALSE"})) return {false};
  return errorValue("type conversion error from 'string' to 'bool'");
}

Value doubleFromText(const Value& value) {
  const std::string& text = value.get<std::string>();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && std::isfinite(number)) return {number};
  // Go also reads a plus sign, hexadecimal, infinity and NaN.
  const bool special = text.starts_with('+') || text.find_first_of("xX") <= 2 || !std::isfinite(number);
  if (special || error == std::errc::result_out_of_range) throw unknownConversion(value, "double");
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
  const Nanos units = amount.quantity.nanos() / kNanosInUnit;
  if (amount.bigDecimal || amount.quantity.scale() < 0 || units > INT64_MAX || units < INT64_MIN) {
    return errorValue("cannot convert value to integer");
  }
  return {static_cast<std::int64_t>(units)};
}

// Go multiplies the digits by a power of ten, which rounds twice.
Value amountAsDouble(const Arguments& in) {
  const auto& amount = in.values[0].get<Amount>();
  const int scale = amount.bigDecimal ? -9 : amount.quantity.scale();
  Nanos digits = amount.quantity.nanos();
  for (int i = -9; i < scale; ++i) digits /= 10;
  const double power = std::pow(10.0, std::abs(scale));
  return {static_cast<double>(digits) * (scale < 0 ? 1 / power : power)};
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

using In = const Arguments&;

constexpr auto kGeneralFunctions = std::to_array<Function>({
    {"size", Style::Either, "s l m", sizeOf, Function::Mismatch::NamesFunction},
    {"int", Style::Global, "i u d s", convertToInt},
    {"uint", Style::Global, "i u d s", convertToUint},
    {"double", Style::Global, "i u d s", convertToDouble},
    {"bool", Style::Global, "b s", convertToBool},
    {"string", Style::Global, "b i u d s", convertToString},
    {"dyn", Style::Global, "*", [](In in) { return in.values[0]; }},

    {"optional.of", Style::Global, "*", [](In in) { return optionalValue(in.values[0]); }},
    {"optional.none", Style::Global, "", [](In) { return optionalValue(std::nullopt); }},
    {"hasValue", Style::Method, "o", [](In in) { return Value{in.values[0].get<Optional>().value != nullptr}; }},
    {"value", Style::Method, "o", optionalContent},

    {"compareTo", Style::Method, "qq vv", [](In in) { return Value{comparison(in)}; }},
    {"isGreaterThan", Style::Method, "qq vv", [](In in) { return Value{comparison(in) > 0}; }},
    {"isLessThan", Style::Method, "qq vv", [](In in) { return Value{comparison(in) < 0}; }},

    {"quantity", Style::Global, "s", [](In in) { return quantityValue(in.text(0)); }},
    {"isQuantity", Style::Global, "s", [](In in) { return Value{!quantityValue(in.text(0)).is<Error>()}; }},
    {"sign", Style::Global, "q", amountSign},
    {"add", Style::Method, "qq qi", [](In in) { return amountSum(in, 1); }},
    {"sub", Style::Method, "qq qi", [](In in) { return amountSum(in, -1); }},
    {"asInteger", Style::Method, "q", amountAsInteger},
    {"isInteger", Style::Method, "q", [](In in) { return Value{!amountAsInteger(in).is<Error>()}; }},
    {"asApproximateFloat", Style::Method, "q", amountAsDouble},

    {"semver", Style::Global, "s sb", versionFrom},
    {"isSemver", Style::Global, "s sb", [](In in) { return Value{!versionFrom(in).is<Error>()}; }},
    {"major", Style::Method, "v", versionNumber<0>},
    {"minor", Style::Method, "v", versionNumber<1>},
    {"patch", Style::Method, "v", versionNumber<2>},
});

template <class Test>
bool anySignature(const Function& function, Test test) {
  for (std::string_view rest = function.signatures;;) {
    const std::size_t space = rest.find(' ');
    if (test(rest.substr(0, space))) return true;
    if (space == std::string_view::npos) return false;
    rest.remove_prefix(space + 1);
  }
}

bool hasTypeLetter(char letter, const Value& value) {
  constexpr std::string_view kLetters = "--biudsqvolm";  // in the order of Value's alternatives
  return letter == '*' || letter == kLetters[value.held.index()];
}

}  // namespace

const Function* findFunction(std::string_view name, Style style, std::size_t argumentCount) {
  for (const std::span<const Function> table :
       {std::span<const Function>(kGeneralFunctions), stringFunctions(), listFunctions()}) {
    for (const Function& function : table) {
      if (function.name == name && (function.style == style || function.style == Style::Either) &&
          anySignature(function, [&](std::string_view letters) { return letters.size() == argumentCount; })) {
        return &function;
      }
    }
  }
  return nullptr;
}

Value invoke(const Function& function, const Arguments& arguments) {
  const std::span<const Value> values = arguments.values;
  if (anySignature(function, [&](std::string_view letters) {
        return std::equal(letters.begin(), letters.end(), values.begin(), values.end(), hasTypeLetter);
      })) {
    return function.body(arguments);
  }
  if (function.mismatch == Function::Mismatch::Bare) return noSuchOverload();
  if (function.mismatch == Function::Mismatch::NamesFunction)
    return errorValue(concat("no such overload: ", function.name));
  std::vector<std::string_view> types;
  for (const Value& value : values) types.push_back(typeName(value));
  return errorValue(concat("no such overload: ", function.name, '(', join(types, ", "), ')'));
}

}  // namespace ksched::cel
