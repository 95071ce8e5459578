#include "plugins/dra/evidence/device_proposals.h"

#include <algorithm>

#include "base/json_string.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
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

// What the claim's controller does once its last pod is gone.
Edit releaseOfClaim(const api::ResourceClaim& claim) {
  if (claim.isForExtendedResources()) return removed(claim);
  return edited(claim, [](api::ResourceClaim& copy) { copy.status = {}; });
}

}  // namespace

void proposeFreeingDevices(const Cycle& cycle, const Census& census, std::int64_t needed, Proposals& out) {
  const Claims claims = claimsInTheWay(cycle, census, needed);
  if (claims.empty()) return;
  std::vector<PodId> pods;
  Edits edits;
  std::vector<Command> commands;
  std::vector<std::string> unused;
  for (const api::ResourceClaim* claim : claims) {
    const std::vector<PodId> users = usersOf(cycle.cluster, *claim);
    for (const PodId user : users) addOnce(pods, user);
    edits.push_back(users.empty() ? removed(*claim) : releaseOfClaim(*claim));
    if (!users.empty()) continue;
    unused.push_back(toString(claim->key()));
    commands.push_back({"-n", claim->metadata.ns.str(), "delete", concat("resourceclaim/", claim->metadata.name)});
  }

  const std::string deletion = concat("the unused claim", unused.size() > 1 ? "s " : " ", someOf(unused));
  if (pods.empty()) {
    out.push_back({.action = "delete-unused-claim",
                   .summary = "Delete " + deletion,
                   .caution = "The claim's owner may mean to use it later."});
  } else {
    const std::size_t before = out.size();
    proposeVacating(cycle, pods, 0.5, out);
    if (out.size() == before) return;
    if (!unused.empty()) out.back().summary = concat("Delete ", deletion, ", and ", uncapitalized(out.back().summary));
  }
  out.back().edits.insert(out.back().edits.end(), edits.begin(), edits.end());
  out.back().commands.insert(out.back().commands.end(), commands.begin(), commands.end());
}

void proposeDeletingRule(const api::DeviceTaintRule& rule, Proposals& out) {
  out.push_back({.action = "delete-device-taint-rule",
                 .summary = concat("Delete ", describe(rule)),
                 .risk = Risk::Serious,
                 .edits = {removed(rule)},
                 .commands = {{"delete", "devicetaintrule", rule.metadata.name.str()}},
                 .caution = "Every pod may then use the devices that it keeps out of service."});
}

void proposeRemakingClaim(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim,
                          Proposals& out) {
  const auto* source = cluster.find<api::ResourceClaimTemplate>(pod.metadata.ns, templateOf(pod, claim));
  if (source == nullptr || source->spec.spec.devices == claim.spec.devices) return;
  Proposal proposal{.action = "remake-claim",
                    .summary = concat("Create the pod again: its claim is older than template ", source->metadata.name),
                    .risk = Risk::Slight,
                    .edits = {edited(claim, [&](api::ResourceClaim& copy) { copy.spec = source->spec.spec; })}};
  const std::string object = concat("pod/", pod.metadata.name);
  if (pod.metadata.controller() != nullptr) {
    proposal.commands = {{"-n", pod.metadata.ns.str(), "delete", object}};
  } else {
    proposal.replacements = {{pod.metadata.ns, object}};
  }
  out.push_back(std::move(proposal));
}

void proposeClaimName(const Cluster& cluster, PodId pod, std::size_t entry, const std::string& name, Proposals& out) {
  const auto rename = [&](api::Pod& copy) { copy.spec.resourceClaims.edit()[entry].resourceClaimName = Symbol(name); };
  out.push_back({.action = "resource-claim-name",
                 .summary = concat("Use the claim ", name),
                 .risk = Risk::Slight,
                 .edits = {edited(cluster.pod(pod), rename)},
                 .patch = {{{concat("/spec/resourceClaims/", entry, "/resourceClaimName"), jsonQuoted(name)}}},
                 .patched = pod});
}

void proposeTemplate(const Cluster& cluster, PodId pod, std::size_t entry, const api::ResourceClaimTemplate& source,
                     Proposals& out) {
  const auto copy = std::make_shared<api::Pod>(cluster.pod(pod));
  const Symbol name = source.metadata.name;
  api::PodResourceClaim& wanted = copy->spec.resourceClaims.edit()[entry];
  wanted.resourceClaimTemplateName = name;
  const auto claim = std::make_shared<api::ResourceClaim>(api::makeClaimFor(*copy, wanted.name, source));
  out.push_back(
      {.action = "resource-claim-template",
       .summary = concat("Use the template ", name),
       .risk = Risk::Slight,
       .edits = {Put{copy}, Put{claim}},
       .patch = {{{concat("/spec/resourceClaims/", entry, "/resourceClaimTemplateName"), jsonQuoted(name.text())}}},
       .patched = pod});
}

}  // namespace ksched::plugins::dra
