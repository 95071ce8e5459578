#include <algorithm>

#include "framework/events.h"
#include "plugins/dra/dynamic_resources.h"
#include "plugins/dra/pod_claims.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

bool resourceClaimChangeHelps(const Offer& offer) {
  const dra::PodClaims found(offer.cluster, offer.pod);
  if (!found.problem.empty()) return false;
  const auto* before = offer.before<api::ResourceClaim>();
  const auto& after = offer.object<api::ResourceClaim>();
  if (before != nullptr && before->status.allocation && !after.status.allocation) return true;
  const bool used = std::any_of(found.claims.begin(), found.claims.end(),
                                [&](const auto* claim) { return claim->key() == after.key(); });
  return used && (before == nullptr || before->status != after.status);
}

bool generatedClaimsHelp(const Offer& offer) {
  return offer.isAboutSelf() && dra::PodClaims(offer.cluster, offer.object<api::Pod>()).problem.empty();
}

}  // namespace

void DynamicResources::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  if (!release.has(release::Behaviour::DevicesAllocated)) return;
  constexpr Actions kAddOrUpdate = action::kAdd | action::kUpdate;
  out.push_back({&api::Node::kKind, action::kAdd | action::kLabel | action::kAllocatable});
  out.push_back(
      {&api::ResourceClaim::kKind,
       kAddOrUpdate,
       {"the pod has all its claims, and this one frees devices, or is its own and is new or has a new status",
        resourceClaimChangeHelps}});
  out.push_back({&api::Pod::kKind,
                 action::kGeneratedClaim,
                 {"it is the pod itself, and all its claims exist", generatedClaimsHelp}});
  out.push_back({&api::DeviceClass::kKind, kAddOrUpdate});
  out.push_back({&api::ResourceSlice::kKind, kAddOrUpdate});
  // The real scheduler sees a rule as a change to the slices that it taints.
  if (release.has(release::Behaviour::DeviceTaintRules)) out.push_back({&api::DeviceTaintRule::kKind, action::kAll});
}

}  // namespace ksched::plugins
