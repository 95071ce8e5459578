#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/controllers/controller.h"
#include "api/snapshot.h"
#include "world/what_if.h"

namespace ksched::world {

// As many as Kubernetes supports in one cluster.
constexpr std::int64_t kMostNewPods = 150'000;

// What the API server and the controllers make of a snapshot's manifests and of a what-if. Stored objects stay as they
// are. Bad input throws InputError.
class Admission {
 public:
  Admission(const api::Snapshot& snapshot, release::Release release, const WhatIf& whatIf);
  Admission(const Admission&) = delete;
  Admission& operator=(const Admission&) = delete;
  ~Admission() = default;

  // The cluster before any pod is scheduled. Call it once.
  std::vector<api::ObjectPtr> takeObjects() { return std::move(admitted_); }
  // What the controllers do next, now that the cluster is as `current` shows it. The caller applies the writes.
  std::vector<apiserver::Write> step(const apiserver::Lookup& current);

  // Whether there are manifests, or a what-if that displaces pods.
  bool proposesChange() const { return proposesChange_; }
  const controllers::Refusals& refusals() const { return refusals_; }
  bool restsOnGuess(const api::Pod& pod) const { return server_ && server_->restsOnGuess(pod); }
  Warnings warnings() const { return server_ ? server_->warnings : Warnings(); }
  // One for each workload that waits for a pod to run before it makes the next.
  Warnings unfinished() const;
  // A server of its own, with the quotas as they stand.
  apiserver::ApiServer serverOver(const apiserver::Lookup& current) const;

 private:
  void createClaims();
  void createGroups();
  void createPods();
  void startControllers(const api::Snapshot& snapshot, const apiserver::Lookup& replaced);
  void warnOfAbsentNamespaces();

  release::Release release_;
  std::vector<api::ObjectPtr> given_;  // with defaults
  std::vector<api::ObjectPtr> admitted_;
  std::unique_ptr<apiserver::ApiServer> server_;  // null if there is nothing to admit
  bool proposesChange_ = false;
  controllers::Refusals refusals_;
  std::vector<std::unique_ptr<controllers::Controller>> controllers_;
};

}  // namespace ksched::world
