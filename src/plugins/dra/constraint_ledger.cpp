#include "plugins/dra/constraint_ledger.h"

#include <algorithm>
#include <iterator>

#include "release/behaviour.h"

namespace ksched::plugins::dra {

using release::Behaviour;

bool ConstraintLedger::accepts(const Option& option, const PoolDevice& device) const {
  return std::all_of(option.constraints.begin(), option.constraints.end(),
                     [&](const auto* constraint) { return meets(option, *constraint, device); });
}

void ConstraintLedger::add(const Option& option, const PoolDevice& device) {
  for (const api::DeviceConstraint* constraint : option.constraints) {
    makeRoom(option, *constraint);
    entries_.push_back({&option, constraint, &device, constrainedAttribute(*constraint, device)});
  }
}

void ConstraintLedger::remove(const Option& option) {
  for (const api::DeviceConstraint* constraint : option.constraints) eraseLatest(option, *constraint);
}

void ConstraintLedger::refuse(const Option& option, const PoolDevice& device) {
  for (const api::DeviceConstraint* constraint : option.constraints) {
    if (constraint == option.constraints.back() || !meets(option, *constraint, device)) return;
    makeRoom(option, *constraint);
  }
}

bool ConstraintLedger::meets(const Option& option, const api::DeviceConstraint& constraint,
                             const PoolDevice& device) const {
  const api::DeviceAttribute* value = constrainedAttribute(constraint, device);
  if (value == nullptr) return false;
  for (const Entry& entry : entries_) {
    // Claims from one template can share the addresses of their constraints and requests.
    if (entry.constraint != &constraint || entry.option->claimIndex != option.claimIndex) continue;
    if (!constraint.isDistinct()) return *entry.value == *value;
    const bool repeats =
        release_.has(Behaviour::DistinctAttributeComparesValues) ? *entry.value == *value : entry.device == &device;
    if (repeats) return false;
  }
  return true;
}

void ConstraintLedger::makeRoom(const Option& option, const api::DeviceConstraint& constraint) {
  if (constraint.isDistinct() && !release_.has(Behaviour::DistinctAttributeSeesEveryDevice)) {
    eraseLatest(option, constraint);
  }
}

void ConstraintLedger::eraseLatest(const Option& option, const api::DeviceConstraint& constraint) {
  const auto latest = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    return entry.constraint == &constraint && entry.option->request == option.request &&
           entry.option->claimIndex == option.claimIndex;
  });
  if (latest != entries_.rend()) entries_.erase(std::next(latest).base());
}

const api::DeviceAttribute* constrainedAttribute(const api::DeviceConstraint& constraint, const PoolDevice& device) {
  const Symbol name = constraint.attribute();
  if (const api::DeviceAttribute* exact = device.spec->attributes.find(name)) return exact;
  return api::findQualified(device.spec->attributes, device.id.driver, {name, device.id.driver});
}

}  // namespace ksched::plugins::dra
