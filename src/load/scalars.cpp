#include "load/scalars.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "base/text.h"
#include "doc/json_number.h"

namespace ksched::load {
namespace {

template <class Value>
Value orFail(doc::Reader& in, doc::Reader::Mark at, std::string_view text, std::optional<Value> value,
             std::string_view what) {
  if (value) return *value;
  in.rewind(at);
  in.fail(concat(goQuoted(text.substr(0, doc::kLongestQuote)), " is not ", what));
}

}  // namespace

void readScalar(doc::Reader& in, bool& value) { value = in.boolean(); }
void readScalar(doc::Reader& in, std::int64_t& value) { value = in.integer(); }
void readScalar(doc::Reader& in, std::string& value) { value = in.string(); }
void readScalar(doc::Reader& in, Symbol& value) { value = Symbol(in.string()); }

void readScalar(doc::Reader& in, std::int32_t& value) {
  const doc::Reader::Mark at = in.mark();
  const std::int64_t wide = in.integer();
  value = static_cast<std::int32_t>(wide);
  if (value == wide) return;
  in.rewind(at);
  in.fail(concat(wide, " is not an integer of 32 bits"));
}

void readScalar(doc::Reader& in, Time& value) {
  const doc::Reader::Mark at = in.mark();
  const std::string_view text = in.string();
  value = orFail(in, at, text, parseTime(text), "a time such as 2025-01-31T09:00:00Z");
}

void readScalar(doc::Reader& in, api::Quantity& value) {
  const doc::Reader::Mark at = in.mark();
  const bool isNumber = in.type() == doc::Type::Number;
  std::string_view text = in.stringOrNumber();
  // kubectl holds a number that is no 64-bit integer in a double.
  std::string rounded;
  if (isNumber && !parseInteger(text)) {
    in.rewind(at);
    text = rounded = doc::jsonNumber(in.real());
  }
  value = orFail(in, at, text, api::Quantity::parse(trimmed(text, " ")), "a quantity");
}

void writeScalar(doc::Writer& out, bool value) { out.value(value); }
void writeScalar(doc::Writer& out, std::int32_t value) { out.value(value); }
void writeScalar(doc::Writer& out, std::int64_t value) { out.value(value); }
void writeScalar(doc::Writer& out, const std::string& value) { out.value(std::string_view(value)); }
void writeScalar(doc::Writer& out, Symbol value) { out.value(value); }
void writeScalar(doc::Writer& out, Time value) { writeScalar(out, toString(value)); }
void writeScalar(doc::Writer& out, const api::Quantity& value) { writeScalar(out, toString(value)); }

void readScalar(doc::Reader& in, api::CountOrPercent& value) {
  const bool quoted = in.type() == doc::Type::String;
  const std::string_view text = in.stringOrNumber();
  const bool percent = text.ends_with('%');
  const std::optional<std::int64_t> number = parseInteger(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!number || quoted != percent || !std::in_range<std::int32_t>(*number)) {
    in.fail(concat(goQuoted(text), " is neither a whole number without quotes nor a percentage, such as 25%"));
  }
  value = {static_cast<std::int32_t>(*number), percent};
}

void writeScalar(doc::Writer& out, api::CountOrPercent value) {
  value.percent ? out.value(concat(value.value, '%')) : out.value(value.value);
}

std::size_t readOneOf(doc::Reader& in, std::span<const std::string_view> names) {
  const doc::Reader::Mark at = in.mark();
  const std::string_view text = in.string();
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  std::vector<std::string_view> allowed(names.begin(), names.end());
  std::erase(allowed, "");
  return orFail<std::size_t>(in, at, text, std::nullopt, concat("one of ", join(allowed, ", ")));
}

}  // namespace ksched::load
