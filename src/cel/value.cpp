#include "cel/value.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ksched::cel {
namespace {

class LiteralMap final : public Map {
 public:
  explicit LiteralMap(std::vector<std::pair<Value, Value>> entries) : entries_(std::move(entries)) {}

  std::vector<Value> keys() const override {
    std::vector<Value> keys;
    keys.reserve(entries_.size());
    for (const auto& entry : entries_) keys.push_back(entry.first);
    return keys;
  }
  std::optional<Value> find(const Value& key, Budget& budget) const override {
    for (const auto& entry : entries_) {
      if (equal(entry.first, key, budget).value_or(false)) return entry.second;
    }
    return std::nullopt;
  }

 private:
  std::vector<std::pair<Value, Value>> entries_;
};

// Whether Go's parser gives up on 64 bits for this valid quantity.
bool parsesToBigDecimal(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const bool fraction = number.find('.') < number.size() - 1;
  if (!text.ends_with('i')) return number.size() - (fraction ? 1 : 0) > 18;
  const std::size_t suffixDigits = 3 * (std::string_view("KMGTPE").find(text[text.size() - 2]) + 1);
  return fraction || number.size() + suffixDigits > 14;
}

// Whether the text is a number followed by something with the shape of a suffix.
bool looksLikeQuantity(std::string_view text) {
  const auto skip = [&text](std::string_view letters, std::size_t most = std::string_view::npos) {
    text.remove_prefix(std::min({text.find_first_not_of(letters), most, text.size()}));
  };
  if (text.empty()) return false;
  skip("+-", 1);
  skip(kDigits);
  skip(".", 1);
  skip(kDigits);
  skip("eEinumkKMGTP");
  skip("+-", 1);
  skip(kDigits);
  return text.empty();
}

std::optional<double> asDouble(const Value& value) {
  if (const auto* number = value.as<std::int64_t>()) return static_cast<double>(*number);
  if (const auto* number = value.as<std::uint64_t>()) return static_cast<double>(*number);
  if (const auto* number = value.as<double>()) return *number;
  return std::nullopt;
}

// Its sign, then its bits: pairs order as the numbers do.
std::pair<bool, std::uint64_t> widened(const Value& integer) {
  if (const auto* number = integer.as<std::int64_t>()) return {*number >= 0, static_cast<std::uint64_t>(*number)};
  return {true, integer.get<std::uint64_t>()};
}

// Inside a list or a map, a comparison that is an error does not count as a difference.
bool equalLists(const std::vector<Value>& a, const std::vector<Value>& b, Budget& budget) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](const Value& x, const Value& y) { return equal(x, y, budget).value_or(true); });
}

bool equalMaps(const Map& a, const Map& b, Budget& budget) {
  const std::vector<Value> keys = a.keys();
  const std::size_t otherSize = b.keys().size();
  budget.spend(keys.size() + otherSize);
  return keys.size() == otherSize && std::all_of(keys.begin(), keys.end(), [&](const Value& key) {
           const std::optional<Value> mine = a.find(key, budget);
           const std::optional<Value> other = b.find(key, budget);
           return mine && other && equal(*mine, *other, budget).value_or(true);
         });
}

}  // namespace

Value errorValue(std::string text) { return {Error{std::move(text)}}; }
Value noSuchOverload() { return errorValue("no such overload"); }
Value listValue(std::vector<Value> items) { return {std::make_shared<const std::vector<Value>>(std::move(items))}; }
Value mapValue(std::vector<std::pair<Value, Value>> entries) {
  return {MapPtr(std::make_shared<LiteralMap>(std::move(entries)))};
}
Value optionalValue(std::optional<Value> value) {
  return {Optional{value ? std::make_shared<const Value>(std::move(*value)) : nullptr}};
}

Value quantityValue(std::string_view text) {
  if (const auto quantity = api::Quantity::parse(text)) return {Amount{*quantity, parsesToBigDecimal(text)}};
  if (looksLikeQuantity(text)) return errorValue("unable to parse quantity's suffix");
  return errorValue("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
}

Value semverValue(std::string_view text, bool lenient) {
  auto parsed = parseSemver(text, lenient);
  if (auto* version = std::get_if<Semver>(&parsed)) return {std::move(*version)};
  return errorValue(std::get<std::string>(std::move(parsed)));
}

Value charged(Value value, Budget& budget) {
  budget.spend(1);
  if (const auto* text = value.as<std::string>()) budget.spendOnText(text->size());
  if (const auto* error = value.as<Error>()) budget.spendOnText(error->text.size());
  if (const auto* version = value.as<Semver>()) {
    for (const auto& part : version->prerelease) {
      const auto* word = std::get_if<std::string>(&part);
      budget.spendOnText(Budget::kBytesInStep + (word != nullptr ? word->size() : 0));
    }
  }
  return value;
}

std::string_view typeName(const Value& value) {
  constexpr std::array<std::string_view, std::variant_size_v<decltype(value.held)>> kNames{
      "null_type",         "error",         "bool", "int", "uint", "double", "string", "kubernetes.Quantity",
      "kubernetes.Semver", "optional_type", "list", "map"};
  return kNames[value.held.index()];
}

std::optional<std::partial_ordering> order(const Value& a, const Value& b) {
  if (a.is<std::string>() && b.is<std::string>()) return a.get<std::string>() <=> b.get<std::string>();
  if (a.is<bool>() && b.is<bool>()) return a.get<bool>() <=> b.get<bool>();
  const std::optional<double> x = asDouble(a);
  const std::optional<double> y = asDouble(b);
  if (!x || !y) return std::nullopt;
  if (a.is<double>() || b.is<double>()) return *x <=> *y;
  return widened(a) <=> widened(b);
}

std::optional<bool> equal(const Value& a, const Value& b, Budget& budget) {
  budget.spend(1);
  if (const auto* text = a.as<std::string>()) budget.spendOnText(text->size());
  if (a.is<Null>() || b.is<Null>()) return a.is<Null>() && b.is<Null>();
  if (const auto* version = a.as<Semver>()) {
    if (!b.is<Semver>()) return std::nullopt;
    return std::is_eq(compare(*version, b.get<Semver>()));
  }
  if (const auto* amount = a.as<Amount>()) {
    if (!b.is<Amount>() || b.get<Amount>().computed) return std::nullopt;
    return amount->quantity == b.get<Amount>().quantity;
  }
  if (a.is<ListPtr>() && b.is<ListPtr>()) return equalLists(*a.get<ListPtr>(), *b.get<ListPtr>(), budget);
  if (a.is<MapPtr>() && b.is<MapPtr>()) return equalMaps(*a.get<MapPtr>(), *b.get<MapPtr>(), budget);
  if (a.is<Optional>() && b.is<Optional>()) {
    const auto& x = a.get<Optional>().value;
    const auto& y = b.get<Optional>().value;
    return x && y ? equal(*x, *y, budget) : std::optional(x == y);
  }
  return order(a, b) == std::partial_ordering::equivalent;
}

}  // namespace ksched::cel
