#include "cel/functions.h"

#include <algorithm>

#include "base/text.h"

namespace ksched::cel {
namespace {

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
       {standardFunctions(), kubernetesFunctions(), stringFunctions(), listFunctions()}) {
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
