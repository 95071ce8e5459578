#include "scheduler/gangs/gang_profiles.h"

#include <algorithm>
#include <optional>

#include "api/gang_membership.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "cluster/gangs.h"
#include "plugins/gangs/koordinator.h"
#include "scheduler/config/profile_builder.h"

namespace ksched::scheduler {
namespace {

const Symbol kKoordScheduler{"koord-scheduler"};
const api::PluginEntry kCoschedulingEntry{Symbol("Coscheduling")};
const api::PluginEntry kEveryPluginEntry{Symbol("*")};

// Empty if no member is pending.
Symbol schedulerOfOldestMember(const Cluster& cluster, api::Dialect dialect) {
  const api::Pod* oldest = nullptr;
  for (const Gang* gang : cluster.index<Gangs>().all(dialect)) {
    for (const PodId id : gang->members) {
      const api::Pod& pod = cluster.pod(id);
      if (pod.pending() && (oldest == nullptr || api::arrivesBefore(pod, *oldest))) oldest = &pod;
    }
  }
  return oldest != nullptr ? oldest->schedulerName() : Symbol();
}

bool anyPodAsksFor(const Cluster& cluster, Symbol scheduler) {
  const std::vector<PodId> pending = cluster.pendingPods();
  return std::any_of(pending.begin(), pending.end(),
                     [&](PodId id) { return cluster.pod(id).schedulerName() == scheduler; });
}

bool snapshotShowsKoordinator(const Cluster& cluster) {
  const auto& gangs = cluster.index<Gangs>();
  return anyPodAsksFor(cluster, kKoordScheduler) ||
         (!gangs.all(api::Dialect::Koordinator).empty() && gangs.all(api::Dialect::SchedulerPlugins).empty());
}

api::ProfileConfig koordinatorProfile(Symbol name) {
  api::ProfileConfig profile{.schedulerName = name};
  for (const char* point :
       {"preEnqueue", "preFilter", "preScore", "score", "reserve", "permit", "preBind", "postBind"}) {
    profile.plugins[point].enabled = {kCoschedulingEntry};
  }
  profile.plugins["postFilter"] = {{kCoschedulingEntry, {Symbol("DefaultPreemption")}}, {kEveryPluginEntry}};
  return profile;
}

api::ProfileConfig schedulerPluginsProfile(Symbol name) {
  api::ProfileConfig profile{.schedulerName = name};
  profile.plugins["multiPoint"].enabled = {kCoschedulingEntry};
  profile.plugins["queueSort"] = {{kCoschedulingEntry}, {kEveryPluginEntry}};
  return profile;
}

}  // namespace

GangScheduler dialectOfProfile(const api::ProfileConfig& profile, GangScheduler chosen) {
  if (chosen != GangScheduler::Auto) return chosen;
  const auto preEnqueue = profile.plugins.find("preEnqueue");
  const bool gates = preEnqueue != profile.plugins.end() &&
                     std::any_of(preEnqueue->second.enabled.begin(), preEnqueue->second.enabled.end(),
                                 [](const api::PluginEntry& entry) { return entry.name == kCoschedulingEntry.name; });
  const api::CoschedulingArgs& args = profile.args.coscheduling;
  const bool hasItsArguments = args.defaultTimeout || args.defaultMatchPolicy || args.controllerWorkers ||
                               args.skipCheckScheduleCycle || args.enablePreemption || args.awareNetworkTopology;
  return profile.schedulerName == kKoordScheduler || gates || hasItsArguments ? GangScheduler::Koordinator
                                                                              : GangScheduler::SchedulerPlugins;
}

api::SchedulerConfig assumedConfig(const Cluster& cluster, GangScheduler chosen, Warnings& warnings) {
  api::SchedulerConfig config;
  if (chosen == GangScheduler::Koordinator || (chosen == GangScheduler::Auto && snapshotShowsKoordinator(cluster))) {
    const Symbol asked = schedulerOfOldestMember(cluster, api::Dialect::Koordinator);
    config.profiles = {koordinatorProfile(asked.empty() ? kKoordScheduler : asked)};
  } else if (chosen == GangScheduler::SchedulerPlugins) {
    const Symbol asked = schedulerOfOldestMember(cluster, api::Dialect::SchedulerPlugins);
    if (!asked.empty()) config.profiles = {schedulerPluginsProfile(asked)};
  }
  const Symbol name = config.profiles.front().schedulerName;
  if (name != api::kDefaultScheduler && anyPodAsksFor(cluster, api::kDefaultScheduler)) {
    warnings.push_back(
        {"AssumedProfile", concat("with no --config, the one profile is the gang scheduler ", name, ", so pods of ",
                                  api::kDefaultScheduler, " are Skipped; pass a --config that has their profile")});
  }
  return config;
}

void checkKoordinatorArgs(const api::ProfileConfig& config, Profile& profile, Warnings& warnings) {
  if (profile.plugin<plugins::Koordinator>() == nullptr) return;
  const auto check = [&](const char* name, std::optional<bool> enabled) {
    if (!enabled.value_or(false)) return;
    profile.partial = true;
    warnings.push_back({"NotModelled", concat("Coscheduling's ", name, " in profile ", profile.schedulerName,
                                              " is not modelled, and is taken as false")});
  };
  check("enablePreemption", config.args.coscheduling.enablePreemption);
  check("awareNetworkTopology", config.args.coscheduling.awareNetworkTopology);
}

Profile standInProfile(Symbol schedulerName, const release::Release& release) {
  Warnings ofTheDefaultProfile;
  Profile profile =
      buildProfile({.schedulerName = schedulerName}, release, {GangScheduler::SchedulerPlugins}, ofTheDefaultProfile);
  profile.allSchedulerNames = {schedulerName};
  profile.partial = true;
  return profile;
}

std::vector<Symbol> unmodelledGangSchedulers(const Scheduler& scheduler, const Cluster& cluster) {
  std::vector<Symbol> names;
  for (const api::Dialect dialect : api::kDialects) {
    if (api::isModelled(dialect) || (dialect == api::Dialect::Volcano && isAnotherActors(cluster, dialect))) continue;
    for (const Gang* gang : cluster.index<Gangs>().all(dialect)) {
      for (const PodId id : gang->members) {
        const api::Pod& pod = cluster.pod(id);
        if (pod.pending() && scheduler.profileFor(pod) == nullptr) addOnce(names, pod.schedulerName());
      }
    }
  }
  return names;
}

}  // namespace ksched::scheduler
