#include "plugins/dra/device_picker.h"

#include <algorithm>

#include "release/behaviour.h"

namespace ksched::plugins::dra {

using release::Behaviour;

DevicePicker::DevicePicker(const Cluster& cluster, NodeId node)
    : release_(cluster.release()),
      usage_(cluster.index<DeviceUsage>()),
      node_(cluster.node(node)),
      constraints_(release_) {}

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
  const Hurdle capacity = room(option, *candidate.device);
  if (capacity == Hurdle::None) return admission(option, candidate);
  return capacity == Hurdle::CapacityUsed && isTaken(option, *candidate.device) ? Hurdle::Taken : capacity;
}

Hurdle DevicePicker::admission(const Option& option, Candidate candidate) const {
  const PoolDevice& device = *candidate.device;
  if (isTaken(option, device)) return Hurdle::Taken;
  if (!device.spec->consumesCounters.empty() && !release_.has(Behaviour::PartitionableDevices))
    return Hurdle::FeatureOff;
  if (drawsCounters(device) && !hasCounters(candidate)) return Hurdle::CountersUsed;
  if (blockingTaint(option, device) != nullptr) return Hurdle::Tainted;
  return constraints_.accepts(option, device) ? Hurdle::None : Hurdle::Constraint;
}

bool DevicePicker::skips(const DevicePool& pool) const {
  return pool.flawed() && release_.has(Behaviour::FlawedDevicePoolsAreSkipped);
}

bool DevicePicker::isShareable(const PoolDevice& device) const {
  return device.spec->allowMultipleAllocations && release_.has(Behaviour::ConsumableCapacity);
}

template <class Test>
bool DevicePicker::anyMarkOn(const PoolDevice& device, Test test) const {
  const auto marks = [&](const Pick& pick) { return pick.device->id == device.id && test(pick); };
  return std::any_of(picks_.begin(), picks_.end(), marks) || std::any_of(abandoned_.begin(), abandoned_.end(), marks);
}

bool DevicePicker::isTaken(const Option& option, const PoolDevice& device) const {
  const bool admin = option.demand->adminAccess;
  const auto excludes = [&](const Pick& pick) {
    return !pick.shared && (!admin || pick.option->claimIndex == option.claimIndex);
  };
  if (anyMarkOn(device, excludes)) return true;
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
  if (!isShareable(device) || !release_.has(Behaviour::SharedDevicesDrawCountersOnce)) return true;
  const DeviceUse* use = usage_.useOf(device);
  if (use != nullptr && (!use->consumed.empty() || release_.has(Behaviour::EmptySharesDrawCountersOnce))) return false;
  return !anyMarkOn(device, [](const Pick& pick) { return pick.shared; });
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

bool DevicePicker::pick(const Option& option, Candidate candidate, const PoolDevice* rechecked) {
  const bool fits = rechecked == nullptr || room(option, *rechecked) == Hurdle::None;
  if (!fits && !release_.has(Behaviour::DeviceSearchLeaks)) return false;
  const PoolDevice& device = *candidate.device;
  Pick pick{candidate, &option, isShareable(device), drawsCounters(device)};
  if (pick.drewCounters) draw(candidate, 1);
  constraints_.add(option, device);
  if (!fits) {
    misled_ = misled_ || rechecked != &device || pick.drewCounters;
    if (!pick.shared) abandoned_.push_back(std::move(pick));
    return false;
  }
  if (pick.shared) pick.consumed = *consumption(option.demand->capacity, device, release_);
  picks_.push_back(std::move(pick));
  return true;
}

void DevicePicker::unpick() {
  const Pick& last = picks_.back();
  constraints_.remove(*last.option);
  if (last.drewCounters && last.shared && release_.has(Behaviour::DeviceSearchLeaks)) {
    misled_ = true;
    // With no capacity to give back, it also goes on counting as in use.
    if (last.consumed.empty() && release_.has(Behaviour::SharedDevicesDrawCountersOnce)) abandoned_.push_back(last);
  } else if (last.drewCounters) {
    draw(last, -1);
  }
  picks_.pop_back();
}

void DevicePicker::passOver(const Option& option, Candidate candidate, Hurdle hurdle) {
  if (hurdle != Hurdle::Tainted && hurdle != Hurdle::Constraint) return;
  if (hurdle == Hurdle::Constraint) constraints_.refuse(option, *candidate.device);
  // Counters are drawn before these two tests.
  if (release_.has(Behaviour::DeviceSearchLeaks) && drawsCounters(*candidate.device)) {
    draw(candidate, 1);
    misled_ = true;
  }
}

}  // namespace ksched::plugins::dra
