#include "plugins/dra/consumable_capacity.h"

#include <algorithm>

#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

using api::Quantity;

// Steps count from `min`, in whole units unless the release and the range allow thousandths.
Quantity roundUpToStep(const Quantity& amount, const api::CapacityRange& range, const release::Release& release) {
  const auto fractional = [](const std::optional<Quantity>& bound) {
    return bound && Quantity::ofUnits(bound->value()) != *bound;
  };
  const bool inMillis = release.has(release::Behaviour::FractionalCapacitySteps) &&
                        (fractional(range.min) || fractional(range.max) || fractional(range.step));
  const Quantity::Nanos grain = (inMillis ? Quantity::ofMillis(1) : Quantity::ofUnits(1)).nanos();
  const auto grains = [grain](const Quantity& quantity) { return (quantity.nanos() + grain - 1) / grain; };
  const Quantity::Nanos step = std::max<Quantity::Nanos>(grains(*range.step), 1);
  const Quantity::Nanos steps = (grains(amount) - grains(*range.min) + step - 1) / step;
  const auto total = static_cast<std::int64_t>(std::min<Quantity::Nanos>(grains(*range.min) + steps * step, INT64_MAX));
  return inMillis ? Quantity::ofMillis(total, range.step->format()) : Quantity::ofUnits(total, range.step->format());
}

std::optional<Quantity> grantedAmount(const Quantity& asked, const api::CapacityRequestPolicy& policy,
                                      const release::Release& release) {
  if (policy.validRange && policy.validRange->min) {
    const api::CapacityRange& range = *policy.validRange;
    Quantity amount = std::max(asked, *range.min);
    if (range.step && asked >= *range.min) amount = roundUpToStep(asked, range, release);
    if (range.max && amount > *range.max) return std::nullopt;
    return amount;
  }
  if (policy.validValues.empty()) return asked;
  const auto valid = std::find_if(policy.validValues.begin(), policy.validValues.end(),
                                  [&](const Quantity& value) { return value >= asked; });
  return valid != policy.validValues.end() ? std::optional(*valid) : std::nullopt;
}

}  // namespace

std::optional<Amounts> consumption(const Amounts& requested, const PoolDevice& device,
                                   const release::Release& release) {
  const Symbol driver = device.id.driver;
  const auto lookUp = [&](const auto& entries, Symbol name) {
    return release.has(release::Behaviour::CapacityNamesMayOmitDriver)
               ? api::findQualified(entries, driver, {name, driver})
               : entries.find(name);
  };
  for (const auto& entry : requested) {
    if (lookUp(device.spec->capacity, entry.first) == nullptr) return std::nullopt;
  }
  Amounts amounts;
  for (const auto& [name, capacity] : device.spec->capacity) {
    const Quantity* asked = lookUp(requested, name);
    const std::optional<Quantity> amount = asked != nullptr
                                               ? grantedAmount(*asked, *capacity.requestPolicy, release)
                                               : capacity.requestPolicy->defaultValue.value_or(capacity.value);
    if (!amount) return std::nullopt;
    amounts[name] = *amount;
  }
  return amounts;
}

Quantity largestGrant(const api::CapacityRequestPolicy& policy, Quantity most) {
  if (policy.validRange && policy.validRange->min) {
    const api::CapacityRange& range = *policy.validRange;
    most = std::min(most, range.max.value_or(most));
    if (most < *range.min) return {};
    if (!range.step || range.step->nanos() <= 0) return most;
    return *range.min + *range.step * static_cast<std::int64_t>((most - *range.min).nanos() / range.step->nanos());
  }
  Quantity largest = policy.validValues.empty() ? most : Quantity();
  for (const Quantity& value : policy.validValues) {
    if (value <= most) largest = std::max(largest, value);
  }
  return largest;
}

}  // namespace ksched::plugins::dra
