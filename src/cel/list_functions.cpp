#include <algorithm>
#include <array>

#include "cel/functions.h"
#include "cel/operators.h"

namespace ksched::cel {
namespace {

const std::vector<Value>& listAt(const Arguments& in, std::size_t index) {
  const std::vector<Value>& list = *in.values[index].get<ListPtr>();
  in.budget.spend(list.size());
  return list;
}

// How many entries of the argument at `some` are in the other one.
std::size_t countShared(const Arguments& in, std::size_t some) {
  const std::vector<Value>& all = listAt(in, 1 - some);
  const std::vector<Value>& wanted = listAt(in, some);
  return static_cast<std::size_t>(std::count_if(wanted.begin(), wanted.end(), [&](const Value& one) {
    return std::any_of(all.begin(), all.end(),
                       [&](const Value& entry) { return equal(one, entry, in.budget).value_or(false); });
  }));
}

bool isSubset(const Arguments& in, std::size_t some) { return countShared(in, some) == listAt(in, some).size(); }

// The real functions pick an overload by the first entry, so only a list of one type has a certain answer.
const std::vector<Value>& orderedList(const Arguments& in) {
  const std::vector<Value>& list = listAt(in, 0);
  for (const Value& entry : list) {
    if (const auto* text = entry.as<std::string>()) in.budget.spendOnText(text->size());
    if (entry.held.index() != list[0].held.index() || order(entry, entry) != std::partial_ordering::equivalent) {
      throw NotModelled("the order or sum of a list with entries of this type");
    }
  }
  return list;
}

bool comesBefore(const Value& a, const Value& b) { return order(a, b) == std::partial_ordering::less; }

Value isSortedList(const Arguments& in) {
  const std::vector<Value>& list = orderedList(in);
  return {std::is_sorted(list.begin(), list.end(), comesBefore)};
}

Value minOf(const Arguments& in) {
  const std::vector<Value>& list = orderedList(in);
  if (list.empty()) return errorValue("min called on empty list");
  return *std::min_element(list.begin(), list.end(), comesBefore);
}

Value maxOf(const Arguments& in) {
  const std::vector<Value>& list = orderedList(in);
  if (list.empty()) return errorValue("max called on empty list");
  return *std::max_element(list.begin(), list.end(), comesBefore);
}

Value sumOf(const Arguments& in) {
  const std::vector<Value>& list = orderedList(in);
  if (list.empty()) return {std::int64_t{0}};
  if (list[0].is<std::string>() || list[0].is<bool>()) throw NotModelled("sum() of anything but numbers");
  Value sum = list[0];
  for (std::size_t i = 1; i < list.size() && !sum.is<Error>(); ++i) sum = applyBinary(Op::Add, sum, list[i], in.budget);
  return sum;
}

constexpr auto kListFunctions = std::to_array<Function>({
    {"sets.contains", Style::Global, "ll", [](const Arguments& in) { return Value{isSubset(in, 1)}; }},
    {"sets.equivalent", Style::Global, "ll",
     [](const Arguments& in) { return Value{isSubset(in, 0) && isSubset(in, 1)}; }},
    {"sets.intersects", Style::Global, "ll", [](const Arguments& in) { return Value{countShared(in, 1) > 0}; }},
    {"isSorted", Style::Method, "l", isSortedList},
    {"min", Style::Method, "l", minOf},
    {"max", Style::Method, "l", maxOf},
    {"sum", Style::Method, "l", sumOf},
});

}  // namespace

std::span<const Function> listFunctions() { return kListFunctions; }

}  // namespace ksched::cel
