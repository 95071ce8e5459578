#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

// Short lists used as sets.
namespace ksched {

template <class Range, class Value>
bool contains(const Range& list, const Value& value) {
  return std::find(std::begin(list), std::end(list), value) != std::end(list);
}

template <class T>
void addOnce(std::vector<T>& list, typename std::vector<T>::value_type value) {
  if (!contains(list, value)) list.push_back(std::move(value));
}

template <class T, class Order = std::less<>>
void sortUnique(std::vector<T>& list, Order order = {}) {
  std::sort(list.begin(), list.end(), order);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace ksched
