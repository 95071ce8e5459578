#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "cel/expression.h"

namespace ksched::cel {

struct Arguments {
  std::span<const Value> values;  // a method's receiver comes first
  Budget& budget;
  const re2::RE2* pattern;  // the second value, if it was a literal and is compiled already

  const std::string& text(std::size_t index) const { return values[index].get<std::string>(); }
  std::int64_t integer(std::size_t index) const { return values[index].get<std::int64_t>(); }
  std::int64_t integerOr(std::size_t index, std::int64_t omitted) const {
    return index < values.size() ? integer(index) : omitted;
  }
};

enum class Style : std::uint8_t { Global, Method, Either };

struct Function {
  // How the real evaluator words a call with the wrong types.
  enum class Mismatch : std::uint8_t { ListsTypes, NamesFunction, Bare };

  std::string_view name;
  Style style;
  // Overloads, between spaces, with a letter for each argument: bool, int, uint, double, string, quantity, version,
  // optional, list, map, or * for any.
  std::string_view signatures;
  Value (*body)(const Arguments&);
  Mismatch mismatch = Mismatch::ListsTypes;

  bool takesPattern() const { return name == "matches" || name == "find" || name == "findAll"; }
};

// Null if the subset has none.
const Function* findFunction(std::string_view name, Style style, std::size_t argumentCount);
Value invoke(const Function& function, const Arguments& arguments);

// The tables that findFunction() searches, each in the file of its name.
std::span<const Function> standardFunctions();
std::span<const Function> kubernetesFunctions();
std::span<const Function> stringFunctions();
std::span<const Function> listFunctions();

// Throws NotModelled if RE2 refuses it.
std::shared_ptr<const re2::RE2> compilePattern(const std::string& text);

}  // namespace ksched::cel
