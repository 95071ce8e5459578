#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/karpenter.h"
#include "api/selector.h"
#include "api/symbol_map.h"
#include "base/symbol.h"

// Karpenter's algebra of node labels, after pkg/scheduling/requirements.go.
namespace ksched::karpenter {

// The values that one label may have: some, or all but some within bounds.
struct Allowed {
  bool complement = true;
  std::vector<Symbol> values;  // in order
  std::optional<std::int64_t> least;
  std::optional<std::int64_t> most;
  std::optional<std::int32_t> minValues;

  static Allowed only(std::vector<Symbol> values);
  bool has(Symbol value) const;
  bool isEmpty() const { return !complement && values.empty(); }
  api::PoolOperator op() const;
  // NotIn and DoesNotExist, which a node without the label meets.
  bool bearsAbsence() const { return complement != values.empty(); }
  bool operator==(const Allowed&) const = default;
};

Allowed intersection(const Allowed& a, const Allowed& b);
// Some value suits both, or both bear the label's absence.
bool agree(const Allowed& a, const Allowed& b);
std::string toString(Symbol key, const Allowed& allowed);

// A key that is absent allows any value.
using Requirements = api::SymbolMap<Allowed>;

// Each narrows what is there. Beta keys become the stable ones.
void require(Requirements& into, Symbol key, const Allowed& allowed);
void require(Requirements& into, const Requirements& more);
void require(Requirements& into, const api::Labels& labels);
void require(Requirements& into, const std::vector<api::Requirement>& expressions);
void require(Requirements& into, const std::vector<api::PoolRequirement>& expressions);

// The labels that a node which has yet to be launched may turn out to have.
using OpenKeys = std::vector<Symbol>;
const OpenKeys& wellKnownKeys();

bool suits(const Requirements& node, const Requirements& wanted, const OpenKeys& open = {});
// Karpenter's error; empty if they suit.
std::string whyUnsuited(const Requirements& node, const Requirements& wanted, const OpenKeys& open = {});

}  // namespace ksched::karpenter
