#include "scheduler/configure.h"

#include <algorithm>

#include "api/conventions.h"
#include "api/plugin_args.h"
#include "api/well_known.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "scheduler/config/config_mistakes.h"
#include "scheduler/config/profile_builder.h"
#include "scheduler/config/unmodelled_rules.h"
#include "scheduler/gangs/gang_profiles.h"
#include "scheduler/gangs/gang_warnings.h"

namespace ksched::scheduler {
namespace {

// A longer wait is as good as never, and would overflow the clock.
Duration backoffOf(std::int64_t count) {
  constexpr std::int64_t kTenYears = 315'360'000;
  return seconds(std::min(count, kTenYears));
}

void applyExtenders(api::SchedulerConfig& config, Warnings& warnings) {
  std::vector<Symbol> ignored;
  for (const api::Extender& extender : config.extenders) {
    warnings.push_back({"NotModelled", concat("extender ", extender.urlPrefix,
                                              " is not modelled: it may reject nodes or change scores")});
    ignored.insert(ignored.end(), extender.ignoredResources.begin(), extender.ignoredResources.end());
  }
  if (ignored.empty()) return;
  for (api::ProfileConfig& profile : config.profiles) profile.args.nodeResourcesFit.ignoredResources = ignored;
}

bool isPartlyModelled(const release::Release& release) {
  return std::any_of(release.warnings().begin(), release.warnings().end(),
                     [](const Warning& warning) { return warning.code.ends_with("NotModelled"); });
}

const Symbol kPackingScheduler{"gke.io/optimize-utilization-scheduler"};

// Where the nodes do not show their provider, a pod that asks for GKE's scheduler does.
bool mayBeGke(const Cluster& cluster) {
  if (cluster.nodeCount() > 0) {
    const api::Provider provider = api::providerOf(cluster.node(cluster.nodeOrder()[0]));
    if (provider != api::Provider::Unknown) return provider == api::Provider::Gke;
  }
  for (std::size_t slot = 0; slot < cluster.podSlots(); ++slot) {
    if (cluster.exists(PodId(slot)) && cluster.pod(PodId(slot)).spec.schedulerName == kPackingScheduler) return true;
  }
  return false;
}

// GKE runs this profile beside the default one, and Autopilot gives it every pod. By its documentation it packs nodes.
void addPackingProfile(api::SchedulerConfig& config, const Cluster& cluster) {
  const auto named = [&](Symbol name) {
    return std::ranges::find(config.profiles, name, &api::ProfileConfig::schedulerName);
  };
  const auto plain = named(api::kDefaultScheduler);
  if (plain == config.profiles.end() || named(kPackingScheduler) != config.profiles.end() || !mayBeGke(cluster)) return;
  api::ProfileConfig packing = *plain;
  packing.schedulerName = kPackingScheduler;
  packing.args.nodeResourcesFit.strategy = api::ScoringStrategy::MostAllocated;
  config.profiles.push_back(std::move(packing));
}

void checkOneQueue(const Scheduler& scheduler, const api::SchedulerConfig& config) {
  const Symbol first = scheduler.profiles.front().at(Point::QueueSort).front()->name;
  for (std::size_t i = 1; i < scheduler.profiles.size(); ++i) {
    const Profile& profile = scheduler.profiles[i];
    const Symbol own = profile.at(Point::QueueSort).front()->name;
    if (own == first) continue;
    throw configError(config.profiles[i].origin,
                      concat("initializing profiles: different queue sort plugins for profile ",
                             goQuoted(profile.schedulerName.text()), ": ", goQuoted(own.text()),
                             ", first: ", goQuoted(first.text())));
  }
}

}  // namespace

Scheduler configure(const api::SchedulerConfig* config, const Cluster& cluster, const release::Release& release,
                    const Choices& choices, Warnings& warnings) {
  api::SchedulerConfig chosen = config != nullptr ? *config : assumedConfig(cluster, choices.gangScheduler, warnings);
  raiseUnknownFields(chosen.unknownFields, release);
  raiseInvalidFields(chosen.invalidFields, release, "");
  addPackingProfile(chosen, cluster);
  applyExtenders(chosen, warnings);

  Scheduler scheduler;
  scheduler.initialBackoff = backoffOf(chosen.podInitialBackoffSeconds);
  scheduler.maxBackoff = backoffOf(chosen.podMaxBackoffSeconds);
  for (const api::ProfileConfig& one : chosen.profiles) {
    const GangScheduler dialect = dialectOfProfile(one, choices.gangScheduler);
    Profile profile = buildProfile(one, release, {dialect, choices.outOfTreePlugins}, warnings);
    checkKoordinatorArgs(one, profile, warnings);
    if (chosen.extenders.empty()) warnOfBatching(one, profile, release, warnings);
    profile.percentageOfNodesToScore = one.percentageOfNodesToScore.value_or(chosen.percentageOfNodesToScore);
    profile.partial = profile.partial || !chosen.extenders.empty() || isPartlyModelled(release);
    for (const api::ProfileConfig& other : chosen.profiles) profile.allSchedulerNames.push_back(other.schedulerName);
    scheduler.profiles.push_back(std::move(profile));
  }
  checkOneQueue(scheduler, chosen);
  for (const Symbol name : unmodelledGangSchedulers(scheduler, cluster)) {
    scheduler.profiles.push_back(standInProfile(name, release));
  }
  warnOfGangs(scheduler, cluster, warnings);
  warnOfInexactQuantities(cluster, warnings);
  return scheduler;
}

}  // namespace ksched::scheduler
