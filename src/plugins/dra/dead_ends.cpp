#include "plugins/dra/dead_ends.h"

#include <algorithm>

namespace ksched::plugins::dra {
namespace {

constexpr std::size_t kMostDeadEndEntries = 256;

bool mayFreeDevices(const Delta& change) {
  const auto* before = api::as<api::ResourceClaim>(change.before);
  const auto* after = api::as<api::ResourceClaim>(change.after);
  return before != nullptr && before->status.allocation &&
         (after == nullptr || after->status.allocation != before->status.allocation);
}

// "All" leaves out a shared device that has filled up, so it can begin to fit.
bool asksForAll(const Plan& plan) {
  return std::any_of(plan.requests.begin(), plan.requests.end(), [](const Request& request) {
    return std::any_of(request.begin(), request.end(), [](const Option& option) { return option.wantsAll(); });
  });
}

}  // namespace

void DeadEnds::update(const Delta& change) {
  if (mayFreeDevices(change) || change.is<api::Node>() || change.is<api::ResourceSlice>() ||
      change.is<api::DeviceClass>() || change.is<api::DeviceTaintRule>()) {
    entries_.clear();
  }
}

std::shared_ptr<NodeSet> DeadEnds::of(const Plan& plan) const {
  if (asksForAll(plan)) return std::make_shared<NodeSet>();
  std::vector<Shared<api::DeviceClaim>> claims;
  for (const api::ResourceClaim* claim : plan.claims) claims.push_back(claim->spec.devices);
  auto entry =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& known) { return known.claims == claims; });
  if (entry == entries_.end()) {
    if (entries_.size() == kMostDeadEndEntries) entries_.pop_back();
    entry = entries_.insert(entries_.end(), {std::move(claims), std::make_shared<NodeSet>()});
  }
  std::rotate(entries_.begin(), entry, entry + 1);
  return entries_.front().nodes;
}

}  // namespace ksched::plugins::dra
