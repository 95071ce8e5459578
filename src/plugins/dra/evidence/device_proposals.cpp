#include "plugins/dra/evidence/device_proposals.h"

#include <algorithm>
#include <string>
#include <vector>

#include "api/resource_claim.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "plugins/dra/pod_claims.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins::dra {
namespace {

// Every consumer must be a pod that has ended or may leave. One that the snapshot does not show may still be running.
bool canBeReleased(const Cycle& cycle, const api::ResourceClaim& claim) {
  const std::vector<api::ClaimConsumer>& consumers = claim.status.reservedFor;
  return std::all_of(consumers.begin(), consumers.end(), [&](const api::ClaimConsumer& consumer) {
    const PodId id = podOf(cycle.cluster, claim, consumer);
    return id && (cycle.cluster.pod(id).ended() || canLeave(cycle, cycle.cluster.pod(id)));
  });
}

// The claims to end so that enough of the taken devices come free; empty if there are too few.
Claims claimsInTheWay(const Cycle& cycle, const Census& census, std::int64_t needed) {
  const auto holdersOf = [&](const PoolDevice* device) -> const Claims& {
    return cycle.cluster.index<DeviceUsage>().useOf(*device)->claims;
  };
  const auto cost = [&](const PoolDevice* device) {
    std::size_t users = 0;
    for (const api::ResourceClaim* claim : holdersOf(device)) users += usersOf(cycle.cluster, *claim).size();
    return users;
  };
  std::vector<const PoolDevice*> devices = census.taken;
  std::erase_if(devices, [&](const PoolDevice* device) {
    const Claims& holders = holdersOf(device);
    return !std::all_of(holders.begin(), holders.end(),
                        [&](const auto* claim) { return canBeReleased(cycle, *claim); });
  });
  std::stable_sort(devices.begin(), devices.end(), [&](const auto* a, const auto* b) { return cost(a) < cost(b); });

  Claims chosen;
  const auto isChosen = [&](const auto* claim) { return contains(chosen, claim); };
  for (const PoolDevice* next : devices) {
    for (const api::ResourceClaim* claim : holdersOf(next)) addOnce(chosen, claim);
    const auto freed = std::count_if(devices.begin(), devices.end(), [&](const PoolDevice* device) {
      return std::all_of(holdersOf(device).begin(), holdersOf(device).end(), isChosen);
    });
    if (census.free + freed < needed) continue;
    std::sort(chosen.begin(), chosen.end(),
              [](const auto* a, const auto* b) { return api::ByKey()(a->key(), b->key()); });
    return chosen;
  }
  return {};
}

}  // namespace

void proposeFreeingDevices(const Cycle& cycle, const Census& census, std::int64_t needed, Proposals& out) {
  constexpr const char* kCaution = "The claim's owner may mean to use it later.";
  const Claims claims = claimsInTheWay(cycle, census, needed);
  if (claims.empty()) return;
  std::vector<PodId> pods;
  Changes deletions;
  std::vector<std::string> unused;
  for (const api::ResourceClaim* claim : claims) {
    const std::vector<PodId> users = usersOf(cycle.cluster, *claim);
    for (const PodId user : users) addOnce(pods, user);
    if (!users.empty()) continue;
    unused.push_back(toString(claim->key()));
    deletions.emplace_back(Delete{*claim});
  }
  const std::string deletion = concat("the unused claim", unused.size() > 1 ? "s " : " ", someOf(unused));
  if (pods.empty()) {
    out.push_back({Action::DeleteObject, "Delete " + deletion, deletions, 0.4, kCaution});
    return;
  }
  const std::size_t before = out.size();
  proposeVacating(cycle, pods, 0.5, out);
  if (out.size() == before || unused.empty()) return;
  out.back().summary = concat("Delete ", deletion, ", and ", uncapitalized(out.back().summary));
  out.back().unwise = true;
  out.back().caution = concat(kCaution, out.back().caution.empty() ? "" : " ", out.back().caution);
  out.back().changes.insert(out.back().changes.end(), deletions.begin(), deletions.end());
}

void proposeDeletingRule(const api::DeviceTaintRule& rule, Proposals& out) {
  out.push_back({Action::Untaint,
                 concat("Delete ", describe(rule)),
                 {Delete{rule}},
                 0.5,
                 "Every pod may then use the devices that it keeps out of service."});
}

void proposeRemakingClaim(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim,
                          Proposals& out) {
  const auto* source = cluster.find<api::ResourceClaimTemplate>(pod.metadata.ns, templateOf(pod, claim));
  if (source == nullptr || source->spec.spec.devices == claim.spec.devices) return;
  const Put renewed = edited(claim, [&](api::ResourceClaim& copy) { copy.spec = source->spec.spec; });
  const Change again = pod.metadata.controller() != nullptr ? Change(Delete{pod}) : Replace{pod};
  out.push_back({Action::MendClaim,
                 concat("Create the pod again: its claim is older than template ", source->metadata.name),
                 {again, Otherwise{{renewed}}},
                 0.1});
}

void proposeClaimName(const Cluster& cluster, PodId pod, std::size_t entry, const std::string& name, Proposals& out) {
  out.push_back({Action::Respell,
                 concat("Use the claim ", name),
                 {editing(cluster, pod, {Op::set(Path("spec/resourceClaims") / entry / "resourceClaimName", name)})},
                 0.1});
}

void proposeTemplate(const Cluster& cluster, PodId pod, std::size_t entry, const api::ResourceClaimTemplate& source,
                     Proposals& out) {
  const Symbol name = source.metadata.name;
  out.push_back(
      {Action::Respell,
       concat("Use the template ", name),
       {editing(cluster, pod, {Op::set(Path("spec/resourceClaims") / entry / "resourceClaimTemplateName", name)})},
       0.1});
}

}  // namespace ksched::plugins::dra
