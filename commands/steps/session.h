#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "actors/actor.h"
#include "analysis/gaps/gaps.h"
#include "api/object.h"
#include "api/selector.h"
#include "api/snapshot.h"
#include "cluster/cluster.h"
#include "cluster/gangs.h"
#include "commands/cli/invocation.h"
#include "commands/steps/flags.h"
#include "commands/steps/version_choice.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/section.h"
#include "scheduler/config/configured.h"
#include "scheduler/scheduler.h"
#include "world/scenario.h"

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
  world::Scenario& scenario() { return *scenario_; }
  const world::Scenario& scenario() const { return *scenario_; }
  Cluster& cluster() { return scenario_->cluster(); }
  const Cluster& cluster() const { return scenario_->cluster(); }
  const scheduler::Scheduler& scheduler() const { return scheduler_; }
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
  bool selects(const api::ObjectMeta& object) const {
    return inChosenNamespace(object.ns) && selector_.matches(*object.labels);
  }
  bool selects(const api::Object& object) const { return selects(object.metadata); }
  bool selects(const Gang& gang) const;  // by its PodGroup, or by any member
  // What does not exist has no labels to leave it out by.
  bool selectsPod(api::NamespacedName key) const;
  bool selectsGang(api::NamespacedName key) const;
  // For an entry of any other section, once finish() has seen it.
  bool selectsOther(api::NamespacedName key) const { return inChosenNamespace(key.ns) && !leftOut_.contains(key); }
  // A pod of the Outcome as it was before the run, or else as it is now. Null if neither exists.
  const api::Pod* pod(api::NamespacedName key) const;
  // "Deployment shop/web"; empty for a pod without a controller.
  std::string workloadOf(api::NamespacedName pod) const;
  // Whether --fail-on counts it.
  bool underTest(api::NamespacedName pod) const;

  actors::Settings settings(outcome::Detail detail = outcome::Detail::Brief, Mode mode = Mode::Settled) const;
  // Lets the cluster's programs work until all rest, for a question about what comes after.
  void settle();
  // For a question about the cluster as it stands: makes the pods of hooks and CronJobs too, and warns of those that
  // controllers have yet to make.
  void startAll();
  // Marks it as partial, with a warning, if what the input lacks could change it. finish() does so for each entry.
  void markGaps(outcome::PodOutcome& entry);
  // Adds the basis and all warnings, and drops the entries that -n and -l do not choose. The Outcome lives as long as
  // the invocation.
  outcome::Outcome& finish(outcome::Outcome outcome);

 private:
  bool inChosenNamespace(Symbol ns) const { return !namespace_ || ns == *namespace_; }
  // kubectl applies a manifest whole, so -n and -l keep nothing that it causes from --fail-on.
  bool checksWholeChange() const;
  void keepChosen(outcome::Section& section);
  void warnOfUnknownNamespace();

  const Invocation& invocation_;
  api::Snapshot snapshot_;
  analysis::Gaps gaps_{snapshot_};
  VersionChoice version_;
  std::optional<Symbol> namespace_;
  api::LabelSelector selector_;
  outcome::Basis basis_;
  std::unique_ptr<world::Scenario> scenario_;
  std::unordered_set<api::NamespacedName> leftOut_;
  scheduler::Scheduler scheduler_;
  std::unordered_map<api::NamespacedName, std::shared_ptr<const api::Pod>> pendingAtStart_;
};

}  // namespace ksched::commands
