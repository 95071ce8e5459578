#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "actors/actor.h"
#include "actors/controllers/rollout.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/snapshot.h"
#include "apiserver/api_server.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "outcome/outcome.h"
#include "release/release.h"
#include "world/what_if.h"

namespace ksched::world {

// A snapshot with its manifests and what-ifs applied. Bad input throws InputError.
class Scenario {
 public:
  // The controllers have done what they can before any pod is placed.
  Scenario(const api::Snapshot& snapshot, release::Release release, const WhatIf& whatIf, Warnings& warnings);

  Cluster& cluster() { return cluster_; }
  const Cluster& cluster() const { return cluster_; }

  // Whether there are manifests, or a what-if that displaces pods.
  bool proposesChange() const { return proposesChange_; }
  // Whether manifests are all of that change.
  bool onlyAppliesManifests() const { return onlyAppliesManifests_; }
  // Whether it has made or displaced the pods of some workload.
  bool movesPods() const { return movesPods_; }
  // Custom resources that will make pods of which nothing is known.
  const std::vector<api::ObjectPtr>& unknownWorkloads() const { return unknownWorkloads_; }
  // One for each workload that, before any pod is placed, waits for one to run before it makes the next.
  const Warnings& unfinished() const { return unfinished_; }

  // Helm's pre- hooks, all that lasts, and each CronJob and post- hook alone. Of those that only pass through,
  // the ones that fail are left in the cluster, to be explained.
  outcome::Outcome run(actors::Settings settings);
  // For a question about single pods: makes those of every hook and CronJob now.
  void startPassingWorkloads(Warnings& warnings);
  // A pod that ran and left; null for any other.
  const api::Pod* passedPod(api::NamespacedName key) const;

 private:
  // One run of a hook or a CronJob.
  struct Passing {
    api::ObjectPtr manifest;
    bool isBefore = false;
    bool runsUnchanged = false;
    Edits withoutChart;  // of a hook that runs before its chart is there
  };

  void applyManifests(const api::Snapshot& snapshot, const WhatIf& whatIf, apiserver::ApiServer& server);
  void startRollouts(const api::Snapshot& snapshot, const std::vector<api::ObjectPtr>& workloads,
                     apiserver::ApiServer& server);
  void addGoal(Cluster& cluster, controllers::Rollout rollout);
  void startPassing(const Passing& passing, apiserver::ApiServer& server);
  // Adds its pods to `all`, and says whether that is the end of it, with nothing left to explain.
  bool runAndReport(const Passing& passing, const actors::Settings& settings, outcome::Outcome& all);
  // Whether a CronJob could run in the cluster as it was stored, and no longer can.
  bool isShutOut(const api::ObjectPtr& cronJob, const actors::Settings& settings);
  // Says whether all its pods ran.
  bool runPassing(Cluster& cluster, const Passing& passing, actors::Settings settings, outcome::Outcome& all);

  Cluster cluster_;
  std::optional<Cluster> beforeChange_;  // if a hook runs in it
  std::optional<Cluster> unchanged_;     // if a CronJob is applied again
  controllers::HpaAim hpa_;
  bool proposesChange_ = false;
  bool onlyAppliesManifests_ = false;
  bool movesPods_ = false;
  std::size_t goals_ = 0;
  std::int64_t newPods_ = 0;
  bool displaces_ = false;
  std::vector<Passing> passing_;
  std::unordered_set<api::NamespacedName> cronJobs_;  // among those
  std::vector<api::ObjectPtr> unknownWorkloads_;
  std::unordered_map<api::NamespacedName, std::shared_ptr<const api::Pod>> passed_;
  Warnings unfinished_;
};

}  // namespace ksched::world
