#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "api/quantity.h"
#include "cel/semver.h"

namespace ksched::cel {

// Ends a compilation or an evaluation that leaves our subset. Unlike an Error, no operator absorbs it.
class NotModelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The work that one evaluation may still do, which also bounds its memory.
class Budget {
 public:
  static constexpr std::size_t kBytesInStep = 8;

  void spend(std::size_t steps) {
    if (steps > left_) throw NotModelled("an evaluation this costly");
    left_ -= steps;
  }
  void spendOnText(std::size_t bytes) { spend(bytes / kBytesInStep); }

 private:
  std::size_t left_ = 200'000;
};

struct Value;
class Map;

struct Null {};
struct Error {
  std::string text;
};
// A quantity, with the two traits of its Go form that expressions can observe.
struct Amount {
  api::Quantity quantity;
  bool bigDecimal = false;  // never an integer, whatever its value
  bool computed = false;    // by add() or sub(): an error to the right of ==
};
struct Optional {
  std::shared_ptr<const Value> value;
};
using ListPtr = std::shared_ptr<const std::vector<Value>>;
using MapPtr = std::shared_ptr<const Map>;

struct Value {
  std::variant<Null, Error, bool, std::int64_t, std::uint64_t, double, std::string, Amount, Semver, Optional, ListPtr,
               MapPtr>
      held;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&held);
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }
  template <class T>
  const T& get() const {
    return std::get<T>(held);
  }
};

class Map {
 public:
  virtual ~Map() = default;
  virtual std::vector<Value> keys() const = 0;
  virtual std::optional<Value> find(const Value& key, Budget& budget) const = 0;
  // The `in` operator.
  virtual bool contains(const Value& key, Budget& budget) const { return find(key, budget).has_value(); }
};

// How the error for a missing key starts.
inline constexpr std::string_view kNoSuchKey = "no such key: ";

Value errorValue(std::string text);
Value noSuchOverload();
Value listValue(std::vector<Value> items);
Value mapValue(std::vector<std::pair<Value, Value>> entries);
Value optionalValue(std::optional<Value> value);
// Each gives the real parser's Error for bad text.
Value quantityValue(std::string_view text);
Value semverValue(std::string_view text, bool lenient = false);

// The value, once the budget has paid for a copy of it.
Value charged(Value value, Budget& budget);

std::string_view typeName(const Value& value);

// Numbers of any type, strings and bools have an order.
std::optional<std::partial_ordering> order(const Value& a, const Value& b);
// Unset where the real `==` is an error.
std::optional<bool> equal(const Value& a, const Value& b, Budget& budget);

}  // namespace ksched::cel
