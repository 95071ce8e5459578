#include "plugins/dra/device_picker.h"

#include <algorithm>

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {

using release::Behaviour;

DevicePicker::DevicePicker(const Cluster& cluster, NodeId node)
    : release_(cluster.release()), usage_(cluster.index<DeviceUsage>()), node_(cluster.node(node)) {}

Hurdle DevicePicker::hurdle(const Option& option, Candidate candidate) const {
  if (isTaken(option, *candidate.device)) return Hurdle::Taken;
  const Hurdle selected = selection(option, *candidate.device);
  return selected != Hurdle::None ? selected : availability(option, candidate);
}

Hurdle DevicePicker::selection(const Option& option, const PoolDevice& device) const {
  if (!device.spec->bindingConditions.empty() && !release_.has(Behaviour::DeviceBindingConditions)) {
    return Hurdle::FeatureOff;
  }
  if (const std::size_t refusal = option.firstRefusal(device); refusal < option.selectors.size()) {
    if (option.selectors[refusal]->test(device) != cel::Answer::Kind::No) return Hurdle::SelectorFailed;
    return Hurdle::NotSelected;
  }
  return reaches(device) ? Hurdle::None : Hurdle::OtherNode;
}

Hurdle DevicePicker::availability(const Option& option, Candidate candidate) const {
  const PoolDevice& device = *candidate.device;
  const Hurdle capacity = room(option, device);
  if (capacity == Hurdle::TooSmall) return capacity;
  if (isTaken(option, device)) return Hurdle::Taken;
  if (capacity != Hurdle::None) return capacity;
  if (!device.spec->consumesCounters.empty() && !release_.has(Behaviour::PartitionableDevices))
    return Hurdle::FeatureOff;
  if (drawsCounters(device) && !hasCounters(candidate)) return Hurdle::CountersUsed;
  if (blockingTaint(option, device) != nullptr) return Hurdle::Tainted;
  for (const api::DeviceConstraint* constraint : option.constraints) {
    if (!meets(*constraint, option.claimIndex, device)) return Hurdle::Constraint;
  }
  return Hurdle::None;
}

bool DevicePicker::skips(const DevicePool& pool) const {
  return pool.flawed() && release_.has(Behaviour::FlawedDevicePoolsAreSkipped);
}

bool DevicePicker::isShareable(const PoolDevice& device) const {
  return device.spec->allowMultipleAllocations && release_.has(Behaviour::ConsumableCapacity);
}

bool DevicePicker::isTaken(const Option& option, const PoolDevice& device) const {
  const bool admin = option.demand->adminAccess;
  for (const Pick& pick : picks_) {
    if (pick.device->id == device.id && !pick.shared && (!admin || pick.option->claimIndex == option.claimIndex))
      return true;
  }
  const DeviceUse* use = admin ? nullptr : usage_.useOf(device);
  return use != nullptr &&
         (use->exclusive > 0 || (!isShareable(device) && release_.has(Behaviour::SharedDevicesNeverExclusive)));
}

Hurdle DevicePicker::room(const Option& option, const PoolDevice& device) const {
  if (!release_.has(Behaviour::ConsumableCapacity)) return Hurdle::None;
  const DeviceUse* use = usage_.useOf(device);
  const bool othersConsume = use != nullptr && !use->consumed.empty();
  if (option.demand->capacity.empty() && !isShareable(device) && !othersConsume) return Hurdle::None;

  const std::optional<Amounts> wanted = consumption(option.demand->capacity, device, release_);
  if (!wanted) return Hurdle::TooSmall;
  Hurdle found = Hurdle::None;
  for (const auto& [name, capacity] : device.spec->capacity) {
    api::Quantity total = wanted->get(name);
    if (total > capacity.value) return Hurdle::TooSmall;
    if (othersConsume) total += use->consumed.get(name);
    for (const Pick& pick : picks_) {
      if (pick.device == &device) total += pick.consumed.get(name);
    }
    if (total > capacity.value) found = Hurdle::CapacityUsed;
  }
  return found;
}

// A shared device draws on its counters once, for its first user.
bool DevicePicker::drawsCounters(const PoolDevice& device) const {
  if (device.counters.empty()) return false;
  if (!isShareable(device)) return true;
  const DeviceUse* use = usage_.useOf(device);
  return (use == nullptr || use->consumed.empty()) &&
         std::none_of(picks_.begin(), picks_.end(), [&](const Pick& pick) { return pick.device == &device; });
}

bool DevicePicker::hasCounters(Candidate candidate) const {
  const Balance& balance = balanceOf(*candidate.pool);
  const PoolDevice& device = *candidate.device;
  return std::none_of(balance.overdrawn.begin(), balance.overdrawn.end(),
                      [&](const auto* scope) { return scope == nullptr || scope == device.slice; }) &&
         std::all_of(device.counters.begin(), device.counters.end(),
                     [&](const PoolDevice::CounterUse& use) { return use.amount <= balance.left[use.counter]; });
}

DevicePicker::Balance& DevicePicker::balanceOf(const DevicePool& pool) const {
  for (Balance& known : balances_) {
    if (known.pool == &pool) return known;
  }
  Balance balance{&pool};
  for (const PoolCounter& counter : pool.counters) balance.left.push_back(counter.value);
  for (const auto* devices : {&pool.devices, &pool.elsewhere}) {
    for (const PoolDevice& device : *devices) {
      const DeviceUse* use = usage_.useOf(device);
      if (use == nullptr || (use->exclusive == 0 && !release_.has(Behaviour::SharedDevicesHoldCounters))) continue;
      for (const PoolDevice::CounterUse& drawn : device.counters) balance.left[drawn.counter] -= drawn.amount;
    }
  }
  for (std::size_t i = 0; i < pool.counters.size(); ++i) {
    if (balance.left[i] < api::Quantity()) balance.overdrawn.push_back(pool.counters[i].scope);
  }
  return balances_.emplace_back(std::move(balance));
}

void DevicePicker::draw(Candidate candidate, int sign) {
  Balance& balance = balanceOf(*candidate.pool);
  for (const PoolDevice::CounterUse& use : candidate.device->counters) {
    balance.left[use.counter] -= sign > 0 ? use.amount : -use.amount;
  }
}

const PoolDevice::Taint* DevicePicker::blockingTaint(const Option& option, const PoolDevice& device) const {
  for (const PoolDevice::Taint& entry : device.taints) {
    if (!api::tolerates(option.demand->tolerations, entry.taint, release_)) return &entry;
  }
  return nullptr;
}

bool DevicePicker::meets(const api::DeviceConstraint& constraint, std::size_t claimIndex,
                         const PoolDevice& device) const {
  const api::DeviceAttribute* value = constrainedAttribute(constraint, device);
  if (value == nullptr) return false;
  for (auto pick = picks_.begin(); pick != picks_.end(); ++pick) {
    const auto& covering = pick->option->constraints;
    // Claims from one template can share their constraints' address.
    if (pick->option->claimIndex != claimIndex || !contains(covering, &constraint)) {
      continue;
    }
    const bool same = *constrainedAttribute(constraint, *pick->device) == *value;
    if (!constraint.isDistinct()) return same;
    // Older allocators remember only the last device of each request.
    const bool forgotten = pick + 1 != picks_.end() && (pick + 1)->option == pick->option &&
                           !release_.has(Behaviour::DistinctAttributeSeesEveryDevice);
    if (same && !forgotten) return false;
  }
  return true;
}

void DevicePicker::pick(const Option& option, Candidate candidate) {
  const PoolDevice& device = *candidate.device;
  Pick pick{candidate, &option, isShareable(device), drawsCounters(device)};
  if (pick.shared) pick.consumed = *consumption(option.demand->capacity, device, release_);
  if (pick.drewCounters) draw(candidate, 1);
  picks_.push_back(std::move(pick));
}

void DevicePicker::unpick() {
  if (picks_.back().drewCounters) draw(picks_.back(), -1);
  picks_.pop_back();
}

const api::DeviceAttribute* constrainedAttribute(const api::DeviceConstraint& constraint, const PoolDevice& device) {
  const Symbol name = constraint.attribute();
  if (const api::DeviceAttribute* exact = device.spec->attributes.find(name)) return exact;
  return api::findQualified(device.spec->attributes, device.id.driver, {name, device.id.driver});
}

}  // namespace ksched::plugins::dra
