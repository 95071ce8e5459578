#pragma once

#include <cstdint>
#include <vector>

#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "base/symbol.h"
#include "cluster/resources.h"

namespace ksched::volcano {

// As Volcano counts: bytes of memory, whole pods, and thousandths of the rest. An absent resource is 0.
class Amounts {
 public:
  Amounts() = default;
  explicit Amounts(const Resources& resources);
  // Drops the keys that only a ResourceQuota reads, such as requests.cpu.
  explicit Amounts(const api::ResourceList& list);

  double operator[](Symbol resource) const { return values_.get(resource); }
  void set(Symbol resource, double amount) { values_[resource] = amount; }
  bool names(Symbol resource) const { return values_.contains(resource); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

  void add(const Amounts& other, double factor = 1);
  // Of each resource, what it has beyond `other`.
  Amounts beyond(const Amounts& other) const;
  bool isWithin(const Amounts& bound) const;
  // The largest part that it is of `whole`, over the resources that `whole` has.
  double shareOf(const Amounts& whole) const;

  // Of the resources that `asked` has, `pods` aside, those in which this exceeds `bound`: cpu, memory, then the rest.
  std::vector<Symbol> exceeding(const Amounts& bound, const Amounts& asked) const;

 private:
  api::SymbolMap<double> values_;
};

// Volcano overlooks differences below this.
constexpr double kLeastAmount = 0.1;

// In the units of Resources, rounded down.
std::int64_t wholeAmount(Symbol resource, double amount);

}  // namespace ksched::volcano
