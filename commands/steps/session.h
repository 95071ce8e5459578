#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "analysis/gaps/gaps.h"
#include "api/selector.h"
#include "api/snapshot.h"
#include "cluster/cluster.h"
#include "cluster/gangs.h"
#include "commands/cli/invocation.h"
#include "commands/steps/version_choice.h"
#include "outcome/outcome.h"
#include "scheduler/scheduler.h"
#include "world/admission.h"

namespace ksched::commands {

// What every command that reads a snapshot starts from: the input, the version that it is judged by, the Cluster and
// its Scheduler.
class Session {
 public:
  // Loads what the flags name. The Session lives as long as `invocation`.
  static Session& open(const Invocation& invocation);
  // The same flags on another snapshot. Without `version`, the snapshot decides it.
  static Session& open(const Invocation& invocation, api::Snapshot snapshot, std::optional<VersionChoice> version);
  Session(const Invocation& invocation, api::Snapshot snapshot, VersionChoice version);

  const Invocation& invocation() const { return invocation_; }
  // As read, before admission and what-ifs.
  const api::Snapshot& snapshot() const { return snapshot_; }
  const analysis::Gaps& gaps() const { return gaps_; }
  const world::Admission& admission() const { return *admission_; }
  Cluster& cluster() { return *cluster_; }
  const Cluster& cluster() const { return *cluster_; }
  scheduler::Scheduler& scheduler() { return scheduler_; }
  // What the flags and the configuration make of a cluster, which may be of another release.
  scheduler::Scheduler configured(const Cluster& cluster, Warnings& warnings) const;
  VersionChoice version() const { return version_; }
  const outcome::Basis& basis() const { return basis_; }

  // Prints it on standard error, once, and keeps it for the Outcome.
  void warn(const Warning& warning) { invocation_.warn(warning); }
  void warn(const Warnings& warnings);
  const Warnings& warnings() const { return invocation_.warned; }

  std::optional<Symbol> chosenNamespace() const { return namespace_; }
  // Whether -n and -l choose it.
  bool selects(const api::Object& object) const;
  bool selects(const Gang& gang) const;  // by its PodGroup, or by any member
  // What does not exist has no labels to leave it out by.
  bool selectsPod(api::NamespacedName key) const;
  bool selectsGang(api::NamespacedName key) const;
  // A pod of the Outcome as it was before the run, or else as it is now. Null if neither exists.
  const api::Pod* pod(api::NamespacedName key) const;
  // "Deployment shop/web"; empty for a pod without a controller.
  std::string workloadOf(api::NamespacedName pod) const;
  // Whether --fail-on counts it.
  bool underTest(api::NamespacedName pod) const;

  // Lets the controllers and the scheduler work until the cluster has settled.
  outcome::Outcome rollOut(outcome::Detail detail);
  // The same, for a question about what comes after.
  void settle();
  // Adds an entry for each pod that admission refused, and warns of the pods that controllers have yet to make.
  void addUncreatedPods(outcome::Outcome& outcome);
  // Marks it as partial, with a warning, if what the input lacks could change it. finish() does so for each entry.
  void markGaps(outcome::PodOutcome& entry);
  // Adds the basis and all warnings, and drops the entries that -n and -l do not choose. The Outcome lives as long as
  // the invocation.
  outcome::Outcome& finish(outcome::Outcome outcome);

 private:
  bool inChosenNamespace(Symbol ns) const { return !namespace_ || ns == *namespace_; }
  void warnOfUnknownNamespace();

  const Invocation& invocation_;
  api::Snapshot snapshot_;
  analysis::Gaps gaps_{snapshot_};
  VersionChoice version_;
  std::optional<Symbol> namespace_;
  api::LabelSelector selector_;
  outcome::Basis basis_;
  std::unique_ptr<world::Admission> admission_;
  std::unique_ptr<Cluster> cluster_;
  scheduler::Scheduler scheduler_;
  std::unordered_map<api::NamespacedName, std::shared_ptr<const api::Pod>> pendingAtStart_;
};

}  // namespace ksched::commands
