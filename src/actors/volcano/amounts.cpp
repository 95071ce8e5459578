#include "actors/volcano/amounts.h"

#include <algorithm>
#include <cmath>

namespace ksched::volcano {

namespace {

double unitOf(Symbol resource) {
  return resource == api::kCpu || resource == api::kMemory || resource == api::kPods ? 1 : 1000;
}

}  // namespace

Amounts::Amounts(const Resources& resources) {
  const auto take = [&](Symbol name, std::int64_t amount) {
    if (amount != 0) values_[name] = static_cast<double>(amount) * unitOf(name);
  };
  for (const Symbol name : {api::kCpu, api::kEphemeralStorage, api::kMemory, api::kPods})
    take(name, resources.get(name));
  for (const auto& [name, amount] : resources.scalars) take(name, amount);
}

Amounts::Amounts(const api::ResourceList& list) {
  for (const auto& [name, quantity] : list) {
    const bool isOfQuota =
        name.text().starts_with("count/") || name.text().starts_with("requests.") || name.text().starts_with("limits.");
    if (!isOfQuota && (api::isComputeResource(name) || api::isScalarResource(name) || name == api::kPods))
      values_[name] = static_cast<double>(amountOf(name, quantity)) * unitOf(name);
  }
}

void Amounts::add(const Amounts& other, double factor) {
  for (const auto& [name, amount] : other) values_[name] += amount * factor;
}

Amounts Amounts::beyond(const Amounts& other) const {
  Amounts rest;
  for (const auto& [name, amount] : values_) rest.set(name, std::max(amount - other[name], 0.0));
  return rest;
}

bool Amounts::isWithin(const Amounts& bound) const {
  return std::ranges::all_of(values_, [&](const auto& one) { return one.second < bound[one.first] + kLeastAmount; });
}

double Amounts::shareOf(const Amounts& whole) const {
  double largest = 0;
  for (const auto& [name, amount] : whole) {
    if (amount >= kLeastAmount) largest = std::max(largest, (*this)[name] / amount);
  }
  return largest;
}

std::vector<Symbol> Amounts::exceeding(const Amounts& bound, const Amounts& asked) const {
  std::vector<Symbol> names;
  for (const auto& [name, amount] : asked) {
    if (name != api::kPods && amount > 0 && (*this)[name] > bound[name]) names.push_back(name);
  }
  std::ranges::stable_sort(names, {}, [](Symbol name) { return name == api::kCpu ? 0 : name == api::kMemory ? 1 : 2; });
  return names;
}

std::int64_t wholeAmount(Symbol resource, double amount) {
  return static_cast<std::int64_t>(std::clamp(std::floor(amount / unitOf(resource) + 1e-6), 0.0, 4e18));
}

}  // namespace ksched::volcano
