#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/shared.h"
#include "base/symbol.h"

namespace ksched::outcome {

// A value for some of a cluster's nodes. The nodes that have one value are a set, and copies share everything, so a pod
// that 5,000 nodes reject for three reasons takes the room of three.
template <class Value>
class ByNode {
 public:
  // For each node, the number of its value, from 1; 0 if it has none.
  using Division = SharedList<std::uint32_t>;

  ByNode() = default;
  ByNode(Symbol node, Value value) : ByNode(std::vector{node}, {1}, {std::move(value)}) {}
  // `nodes` are in the order of their names.
  ByNode(SharedList<Symbol> nodes, std::vector<std::uint32_t> division, const std::vector<Value>& values) {
    std::vector<std::uint32_t> renumbered(values.size() + 1);
    std::vector<Value> used;
    for (std::uint32_t& number : division) {
      if (number != 0 && renumbered[number] == 0) {
        used.push_back(values[number - 1]);
        renumbered[number] = static_cast<std::uint32_t>(used.size());
      }
      number = renumbered[number];
    }
    if (used.empty()) return;
    nodes_ = std::move(nodes);
    division_ = std::move(division);
    values_ = std::move(used);
  }

  bool empty() const { return values_.empty(); }
  // Each once, in the order of their first nodes.
  const std::vector<Value>& values() const { return *values_; }

  // visit(node, value), in the order of the nodes' names.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::size_t i = 0; i < division_.size(); ++i) {
      if (division_[i] != 0) visit(nodes_[i], values_[division_[i] - 1]);
    }
  }

  // Those for which keep(node, value) holds. It is asked in the same order.
  template <class Keep>
  ByNode where(Keep keep) const {
    std::vector<std::uint32_t> division = *division_;
    for (std::size_t i = 0; i < division.size(); ++i) {
      if (division[i] != 0 && !keep(nodes_[i], values_[division[i] - 1])) division[i] = 0;
    }
    return {nodes_, std::move(division), *values_};
  }

  // A function from a node to its value, or to null. It must be asked in the order of the names.
  auto finder() const {
    return [this, at = std::size_t{0}](Symbol node) mutable -> const Value* {
      while (at < nodes_.size() && ByText()(nodes_[at], node)) ++at;
      if (at == nodes_.size() || nodes_[at] != node) return nullptr;
      const std::uint32_t number = division_[at++];
      return number != 0 ? &values_[number - 1] : nullptr;
    };
  }

  // To share with others whose nodes fall into the same sets.
  Division& division() { return division_; }

  bool operator==(const ByNode&) const = default;

 private:
  SharedList<Symbol> nodes_;
  Division division_;
  SharedList<Value> values_;
};

}  // namespace ksched::outcome
