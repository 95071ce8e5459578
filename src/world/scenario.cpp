#include "world/scenario.h"

#include <algorithm>
#include <string>
#include <utility>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/controllers.h"
#include "actors/controllers/replacement.h"
#include "actors/controllers/revision.h"
#include "actors/evacuation/disruptions.h"
#include "api/namespace.h"
#include "api/workloads.h"
#include "apiserver/injections.h"
#include "apiserver/validation.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "outcome/pod_outcome.h"
#include "outcome/results.h"
#include "outcome/section.h"
#include "scheduler/loop/entries.h"
#include "world/manifests.h"
#include "world/node_manifests.h"
#include "world/settle.h"

namespace ksched::world {
namespace {

void warnOfAbsentNamespaces(const std::vector<api::ObjectPtr>& manifests, apiserver::ApiServer& server) {
  const Cluster& cluster = server.cluster();
  if (manifests.empty() || std::ranges::none_of(cluster.all<api::Namespace>(), &api::Namespace::stored)) return;
  for (const api::ObjectPtr& object : manifests) {
    const Symbol ns = object->metadata.ns;
    if (!makesPods(*object) || cluster.find<api::Namespace>(ns) != nullptr) continue;
    server.warn({"MissingNamespace", concat("namespace ", ns, " does not exist; it is taken to be created first")});
  }
}

// The stored workloads whose HPA is a manifest, or those of every HPA.
std::vector<api::ObjectPtr> scaledByHpa(const Cluster& cluster, bool everyHpa) {
  std::vector<api::ObjectPtr> targets;
  for (const auto* hpa : cluster.all<api::HorizontalPodAutoscaler>()) {
    const api::ObjectPtr target = objectOf(cluster, {hpa->targetKind, {hpa->metadata.ns, hpa->targetName}});
    if (target && target->stored && api::controllerSpecOf(*target) != nullptr && (everyHpa || !hpa->stored))
      targets.push_back(target);
  }
  return targets;
}

// A snapshot that was saved without digests cannot show a change to a variable or a command.
bool mayHaveChanged(const api::Object& manifest, const api::Object& stored, const release::Release& release) {
  const api::ControllerSpec& applied = *api::controllerSpecOf(manifest);
  const api::ControllerSpec& saved = *api::controllerSpecOf(stored);
  return stored.origin.file != manifest.origin.file && applied.templateDigest != saved.templateDigest &&
         controllers::sameTemplate(applied, {.podTemplate = saved.podTemplate}, release);
}

// For a snapshot whose ReplicaSets have no digest to compare them with.
api::ObjectPtr withoutRoleDigests(const api::ObjectPtr& workload) {
  if (dynamic_cast<const api::CustomWorkload*>(workload.get()) == nullptr) return workload;
  const auto copy = std::static_pointer_cast<api::CustomWorkload>(workload->clone());
  for (api::CustomWorkload::Role& role : copy->roles) role.templateDigest.clear();
  return copy;
}

void endRunsThatCannotOverlap(apiserver::ApiServer& server, const api::CronJob& cron) {
  if (cron.spec.concurrencyPolicy <= api::Concurrency::Allow) return;
  const Cluster& cluster = server.cluster();
  for (const auto* job : cluster.all<api::Job>(cron.metadata.ns)) {
    if (cluster.controllerOf<api::CronJob>(*job) != &cron) continue;
    for (const PodId pod : podsOf(cluster, asOwner(*job))) server.deletePod(*cluster.podPtr(pod));
  }
}

// A run that passes through leaves no trace in the cluster, but its victim stays lost.
void noteLostForGood(outcome::Outcome& all, const controllers::Loss& loss) {
  std::shared_ptr<evacuation::Disruptions> section;
  for (const std::shared_ptr<outcome::Section>& one : all.sections) {
    if (!section) section = std::dynamic_pointer_cast<evacuation::Disruptions>(one);
  }
  if (!section) all.sections.push_back(section = std::make_shared<evacuation::Disruptions>());
  const auto isIt = [&](const evacuation::Disruptions::Entry& entry) { return entry.pod->key() == loss.key(); };
  if (std::ranges::none_of(section->entries, isIt))
    section->entries.push_back({loss.pod, outcome::Fate::Lost, loss.why});
}

// Of a settle that placed no pod: returns the warnings of pods to come, and adds the rest to `others`.
Warnings takeUnfinished(outcome::Outcome started, Warnings& others) {
  Warnings unfinished;
  for (Warning& warning : started.warnings) {
    Warnings& list = warning.code == controllers::kPodsToCome ? unfinished : others;
    addOnce(list, std::move(warning));
  }
  return unfinished;
}

}  // namespace

Scenario::Scenario(const api::Snapshot& snapshot, release::Release release, const WhatIf& whatIf, Warnings& warnings)
    : cluster_(std::move(release), initialObjectsOf(snapshot)), hpa_(whatIf.hpa) {
  apiserver::ApiServer server(cluster_, warnings);
  const apiserver::AdmissionChoices& choices = whatIf.admission;
  if (choices.extendedResourceToleration || choices.podNodeSelector || choices.sidecars) cluster_.apply(put(choices));
  applyManifests(snapshot, whatIf, server);
  displaces_ = whatIf.displaces();
  movesPods_ = displaces_ || goals_ > 0;
  onlyAppliesManifests_ = proposesChange_ && !whatIf.displaces();
  proposesChange_ = proposesChange_ || movesPods_;
  unfinished_ = takeUnfinished(settle(cluster_, {}), warnings);
}

void Scenario::applyManifests(const api::Snapshot& snapshot, const WhatIf& whatIf, apiserver::ApiServer& server) {
  std::vector<api::ObjectPtr> manifests;
  std::ranges::copy_if(snapshot.objects, std::back_inserter(manifests),
                       [](const api::ObjectPtr& object) { return isManifest(*object); });
  proposesChange_ = snapshot.hasOtherManifests || !manifests.empty();
  std::erase_if(manifests, [](const api::ObjectPtr& one) { return stayOf(*one) == Stay::Never; });
  warnOfAbsentNamespaces(manifests, server);
  for (const api::ObjectPtr& manifest : manifests) {
    if (!makesPods(*manifest)) applyManifest(server, manifest);
  }
  if (std::ranges::any_of(manifests, [](const api::ObjectPtr& one) { return runsBefore(*one); })) {
    Warnings heardBelow;
    apiserver::ApiServer earlier(beforeChange_.emplace(cluster_), heardBelow);
    changeNodes(whatIf, earlier);
  }
  const auto again = std::ranges::find_if(manifests, [&](const api::ObjectPtr& one) {
    return api::as<api::CronJob>(one) != nullptr && cluster_.get(one->kind(), one->key());
  });
  if (again != manifests.end()) unchanged_.emplace(cluster_).applyAll(undoingChart(snapshot, (*again)->origin.file));
  if (whatIf.prune) prune(server, manifests, *whatIf.prune);
  std::vector<api::ObjectPtr> workloads;
  for (const api::ObjectPtr& manifest : manifests) {
    if (!makesPods(*manifest)) continue;
    if (stayOf(*manifest) != Stay::Lasting) {
      if (runsBefore(*manifest)) {
        passing_.push_back({.manifest = manifest, .isBefore = true});
        if (precedesChart(snapshot, *manifest))
          passing_.back().withoutChart = undoingChart(snapshot, manifest->origin.file);
      }
      if (stayOf(*manifest) == Stay::Beside) passing_.push_back({manifest, false});
      if (api::as<api::CronJob>(manifest) != nullptr) cronJobs_.insert(manifest->key());
    } else if (const api::ObjectPtr applied = applyManifest(server, manifest);
               applied && api::as<api::Pod>(applied) == nullptr) {
      workloads.push_back(applied);
    }
  }
  reactToNodeManifests(server, snapshot);
  changeNodes(whatIf, server);
  std::ranges::copy(scaledByHpa(cluster_, manifests.empty() && hpa_ == controllers::HpaAim::Max),
                    std::back_inserter(workloads));
  startRollouts(snapshot, workloads, server);
}

void Scenario::startRollouts(const api::Snapshot& snapshot, const std::vector<api::ObjectPtr>& workloads,
                             apiserver::ApiServer& server) {
  std::vector<std::string> assumedChanged;
  for (const api::ObjectPtr& workload : workloads) {
    // A Deployment's own ReplicaSet makes no pods of its own.
    if (workload->metadata.controller() != nullptr && api::as<api::ReplicaSet>(workload) != nullptr) continue;
    if (const auto* custom = dynamic_cast<const api::CustomWorkload*>(workload.get());
        custom != nullptr && custom->guessed) {
      server.warn({"UnknownWorkload",
                   concat(describe(*custom),
                          custom->roles.empty()
                              ? " states resources but no pod template, so the pods that it will make are left out"
                              : " is of a kind that is not known, so it is taken to make one pod of each template")});
      if (custom->roles.empty()) unknownWorkloads_.push_back(workload);
    }
    const api::ObjectPtr before = initialLookup(cluster_)(workload->kind(), workload->key());
    const bool unsure = snapshot.lacksDigests && before && mayHaveChanged(*workload, *before, cluster_.release());
    if (unsure) assumedChanged.push_back(describe(*workload));
    const api::ObjectPtr applied = snapshot.lacksDigests ? withoutRoleDigests(workload) : workload;
    for (controllers::Rollout& rollout :
         controllers::rolloutsOf(cluster_, applied, before.get(), {.hpa = hpa_, .assumesNewTemplate = unsure})) {
      if (unsure && rollout.replicas == controllers::wantedPods(*before))
        rollout.metadata.annotations.edit()[apiserver::kGuessedAnnotation] = Symbol("true");
      addGoal(cluster_, std::move(rollout));
    }
  }
  if (assumedChanged.empty()) return;
  server.warn(
      {"RolloutAssumed", "a saved snapshot has only part of each pod template, so these are taken to have changed: " +
                             someOf(assumedChanged)});
}

void Scenario::addGoal(Cluster& cluster, controllers::Rollout rollout) {
  const api::Object& workload = *rollout.workload;
  newPods_ +=
      api::as<api::DaemonSet>(&workload) != nullptr ? static_cast<std::int64_t>(cluster.nodeCount()) : rollout.replicas;
  if (newPods_ > controllers::kMostNewPods) {
    throw api::badField(workload, apiserver::countField(workload),
                        concat("the manifests would make ", counted(newPods_, "pod"), "; the limit is ",
                               withCommas(controllers::kMostNewPods)));
  }
  rollout.turn = goals_++;
  cluster.apply(put(std::move(rollout)));
}

// Helm deletes a hook's earlier Job before it makes the next.
void Scenario::startPassing(const Passing& passing, apiserver::ApiServer& server) {
  Cluster& cluster = server.cluster();
  const api::ObjectPtr& manifest = passing.manifest;
  const api::ObjectPtr before = api::as<api::CronJob>(manifest) != nullptr && !passing.runsUnchanged
                                    ? cluster.get(manifest->kind(), manifest->key())
                                    : nullptr;
  const api::ObjectPtr applied = applyManifest(server, manifest);
  if (!applied || api::as<api::Pod>(applied) != nullptr) return;
  for (controllers::Rollout& rollout : controllers::rolloutsOf(cluster, applied, before.get())) {
    const bool hasNamesake = api::as<api::CronJob>(manifest) == nullptr && cronJobs_.contains(manifest->key());
    if (passing.isBefore || hasNamesake) rollout.stem += "-hook";
    if (const auto* cron = api::as<api::CronJob>(applied)) endRunsThatCannotOverlap(server, *cron);
    addGoal(cluster, std::move(rollout));
  }
}

void Scenario::startPassingWorkloads(Warnings& warnings) {
  if (passing_.empty()) return;
  apiserver::ApiServer server(cluster_, warnings);
  for (const Passing& passing : std::exchange(passing_, {})) startPassing(passing, server);
  takeUnfinished(settle(cluster_, {}), warnings);
}

bool Scenario::isShutOut(const api::ObjectPtr& cronJob, const actors::Settings& settings) {
  if (!unchanged_ || api::as<api::CronJob>(cronJob) == nullptr) return false;
  const Passing trial{.manifest = cronJob, .runsUnchanged = true};
  outcome::Outcome unheard;
  return !runPassing(cluster_, trial, settings, unheard) && runPassing(*unchanged_, trial, settings, unheard);
}

bool Scenario::runPassing(Cluster& cluster, const Passing& passing, actors::Settings settings, outcome::Outcome& all) {
  const api::ObjectPtr& manifest = passing.manifest;
  const Transaction untouched(cluster);
  cluster.applyAll(passing.withoutChart);
  const std::vector<const controllers::Loss*> lostAnyway = cluster.all<controllers::Loss>();
  apiserver::ApiServer server(cluster, all.warnings);
  startPassing(passing, server);
  settings.vpods.reset();
  settings.only = podsOf(cluster, asOwner(*manifest));
  outcome::Outcome run = settle(cluster, settings);
  for (const auto* loss : cluster.all<controllers::Loss>()) {
    if (!contains(lostAnyway, loss)) noteLostForGood(all, *loss);
  }
  bool allRan = true;
  for (outcome::PodOutcome& entry : run.pods) {
    const auto* refusal = cluster.find<apiserver::Refusal>(entry.key.ns, entry.key.name);
    const auto pod = refusal != nullptr
                         ? refusal->pod
                         : std::static_pointer_cast<const api::Pod>(cluster.get(api::Pod::kKind, entry.key));
    if (!pod || ownerOf(cluster, *pod) != asOwner(*manifest)) continue;
    passed_[entry.key] = pod;
    allRan = allRan && entry.result == outcome::Result::Scheduled;
    // A Pod that is a hook twice has one name, and its failure is what counts.
    const auto twin = api::as<api::Pod>(manifest) != nullptr
                          ? std::ranges::find(all.pods, entry.key, &outcome::PodOutcome::key)
                          : all.pods.end();
    if (twin == all.pods.end()) {
      all.pods.push_back(std::move(entry));
    } else if (twin->result == outcome::Result::Scheduled) {
      *twin = std::move(entry);
    }
  }
  for (Warning& warning : run.warnings) addOnce(all.warnings, std::move(warning));
  return allRan;
}

bool Scenario::runAndReport(const Passing& passing, const actors::Settings& settings, outcome::Outcome& all) {
  Cluster& cluster = passing.isBefore ? *beforeChange_ : cluster_;
  if (runPassing(cluster, passing, settings, all)) return true;
  if (passing.withoutChart.empty()) return false;
  outcome::Outcome without;
  outcome::Outcome with;
  runPassing(cluster, passing, settings, without);
  runPassing(cluster, {.manifest = passing.manifest, .isBefore = true}, settings, with);
  if (std::ranges::equal(without.pods, with.pods, {}, &outcome::PodOutcome::message, &outcome::PodOutcome::message))
    return false;
  // Beside its chart it would have another cause, or none.
  all.warnings.push_back({"HookBeforeChart", concat(describe(*passing.manifest),
                                                    " is a pre- hook, and needs an object that its chart applies only "
                                                    "later; make that object a pre- hook too")});
  return true;
}

outcome::Outcome Scenario::run(actors::Settings settings) {
  settings.followsChange = movesPods_;
  Warnings warnings;
  if (settings.each) startPassingWorkloads(warnings);
  outcome::Outcome all = settle(cluster_, settings);
  all.warnings.insert(all.warnings.begin(), warnings.begin(), warnings.end());
  if (passing_.empty()) return all;
  // The pods that a what-if displaces come to the room before a hook does.
  if (beforeChange_ && displaces_) settle(*beforeChange_, settings);
  if (unchanged_) settle(*unchanged_, settings);
  for (Passing& passing : passing_) passing.runsUnchanged = isShutOut(passing.manifest, settings);
  std::erase_if(passing_, [&](const Passing& passing) { return runAndReport(passing, settings, all); });
  scheduler::sortByKey(all.pods);
  startPassingWorkloads(all.warnings);
  return all;
}

const api::Pod* Scenario::passedPod(api::NamespacedName key) const { return entryOrEmpty(passed_, key).get(); }

}  // namespace ksched::world
