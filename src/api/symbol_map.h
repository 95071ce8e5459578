#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

#include "base/symbol.h"

namespace ksched::api {

// A short map, such as labels or requests. It iterates in the order of its keys' text.
template <class Value>
class SymbolMap {
 public:
  using Entry = std::pair<Symbol, Value>;

  SymbolMap() = default;
  SymbolMap(std::initializer_list<Entry> entries) {
    for (const auto& [key, value] : entries) (*this)[key] = value;
  }

  const Value* find(Symbol key) const {
    for (const Entry& entry : entries_) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  bool contains(Symbol key) const { return find(key) != nullptr; }
  // Value{} if absent.
  Value get(Symbol key) const {
    const Value* found = find(key);
    return found != nullptr ? *found : Value{};
  }

  Value& operator[](Symbol key) {
    // kubectl prints keys in order, so most insertions append.
    if (entries_.empty() || ByText()(entries_.back().first, key)) return entries_.emplace_back(key, Value{}).second;
    const auto at = std::lower_bound(entries_.begin(), entries_.end(), key,
                                     [](const Entry& entry, Symbol wanted) { return ByText()(entry.first, wanted); });
    return at->first == key ? at->second : entries_.emplace(at, key, Value{})->second;
  }
  void erase(Symbol key) {
    std::erase_if(entries_, [key](const Entry& entry) { return entry.first == key; });
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const SymbolMap&) const = default;

 private:
  std::vector<Entry> entries_;
};

using Labels = SymbolMap<Symbol>;

}  // namespace ksched::api
