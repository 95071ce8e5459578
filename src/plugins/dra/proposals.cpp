#include "plugins/dra/proposals.h"

#include <algorithm>

#include "base/phrases.h"
#include "base/text.h"

namespace ksched::plugins::dra {
namespace {

// Reserved for something that the snapshot does not show, such as a pod of a namespace that was left out.
bool hasUnseenUser(const Cluster& cluster, const api::ResourceClaim& claim) {
  const std::vector<api::ClaimConsumer>& consumers = claim.status.reservedFor;
  return std::any_of(consumers.begin(), consumers.end(), [&](const api::ClaimConsumer& consumer) {
    return consumer.resource != "pods" || !cluster.podId({claim.metadata.ns, consumer.name});
  });
}

// The claims to end so that enough of the taken devices come free; empty if there are too few.
Claims claimsInTheWay(const Cluster& cluster, const Census& census) {
  const auto& usage = cluster.index<DeviceUsage>();
  const auto cost = [&](const PoolDevice* device) {
    std::size_t users = 0;
    for (const api::ResourceClaim* claim : usage.useOf(device->id)->claims) users += usersOf(cluster, *claim).size();
    return users;
  };
  std::vector<const PoolDevice*> devices = census.taken;
  std::erase_if(devices, [&](const PoolDevice* device) {
    const Claims& holders = usage.useOf(device->id)->claims;
    return std::any_of(holders.begin(), holders.end(),
                       [&](const auto* claim) { return hasUnseenUser(cluster, *claim); });
  });
  std::stable_sort(devices.begin(), devices.end(), [&](const auto* a, const auto* b) { return cost(a) < cost(b); });

  Claims chosen;
  const auto isChosen = [&](const api::ResourceClaim* claim) {
    return std::count(chosen.begin(), chosen.end(), claim) > 0;
  };
  for (const PoolDevice* next : devices) {
    for (const api::ResourceClaim* claim : usage.useOf(next->id)->claims) {
      if (!isChosen(claim)) chosen.push_back(claim);
    }
    const auto freed = std::count_if(devices.begin(), devices.end(), [&](const PoolDevice* device) {
      const Claims& holders = usage.useOf(device->id)->claims;
      return std::all_of(holders.begin(), holders.end(), isChosen);
    });
    if (census.free + freed < census.needed()) continue;
    std::sort(chosen.begin(), chosen.end(),
              [](const auto* a, const auto* b) { return api::ByKey()(a->key(), b->key()); });
    return chosen;
  }
  return {};
}

Command deletionOf(const api::Object& object, std::string noun) {
  return {"-n", object.metadata.ns.str(), "delete", std::move(noun), object.metadata.name.str()};
}

}  // namespace

void proposeFreeingDevices(const Cluster& cluster, const Census& census, Proposals& out) {
  Proposal proposal{.action = "free-devices"};
  std::vector<std::string> names;
  bool recreated = false;
  for (const api::ResourceClaim* claim : claimsInTheWay(cluster, census)) {
    const std::vector<const api::Pod*> users = usersOf(cluster, *claim);
    if (users.empty()) {
      names.push_back(concat("the unused claim ", toString(claim->key())));
      proposal.commands.push_back(deletionOf(*claim, "resourceclaim"));
      proposal.edits.emplace_back(removed(*claim));
      continue;
    }
    for (const api::Pod* user : users) {
      std::string name = concat("pod ", toString(user->key()));
      if (std::find(names.begin(), names.end(), name) != names.end()) continue;
      names.push_back(std::move(name));
      proposal.commands.push_back(deletionOf(*user, "pod"));
      proposal.edits.emplace_back(removed(*user));
      recreated = recreated || user->metadata.controller() != nullptr;
    }
    // The claim's controller does this once its last pod is gone.
    proposal.edits.emplace_back(edited(*claim, [](api::ResourceClaim& copy) { copy.status = {}; }));
    proposal.risk = Risk::Serious;
  }
  if (names.empty()) return;
  proposal.summary = concat("Delete ", someOf(names), " to free ", counted(census.needed() - census.free, "device"));
  proposal.size = 1 - 0.5 / static_cast<double>(names.size());
  if (proposal.risk == Risk::Serious) {
    proposal.caution = recreated ? "That work stops, and its replacement will compete for the same devices."
                                 : "That work stops, and nothing restarts it.";
  }
  out.push_back(std::move(proposal));
}

void proposeDeletingRule(const api::DeviceTaintRule& rule, Proposals& out) {
  out.push_back({.action = "delete-device-taint-rule",
                 .summary = concat("Delete ", describe(rule)),
                 .risk = Risk::Serious,
                 .edits = {removed(rule)},
                 .commands = {{"delete", "devicetaintrule", rule.metadata.name.str()}},
                 .caution = "Every pod may then use the devices that it keeps out of service."});
}

void proposeClaimName(const Cluster& cluster, PodId pod, std::size_t entry, const std::string& name, Proposals& out) {
  const auto rename = [&](api::Pod& copy) { copy.spec.resourceClaims.edit()[entry].resourceClaimName = Symbol(name); };
  out.push_back({.action = "resource-claim-name",
                 .summary = concat("Use the claim ", name),
                 .risk = Risk::Slight,
                 .edits = {edited(cluster.pod(pod), rename)},
                 .patch = {{{concat("/spec/resourceClaims/", entry, "/resourceClaimName"), goQuoted(name)}}},
                 .patched = pod});
}

}  // namespace ksched::plugins::dra
