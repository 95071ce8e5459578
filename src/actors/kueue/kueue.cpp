#include "actors/kueue/kueue.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "actors/kueue/admissions.h"
#include "actors/kueue/applicant.h"
#include "actors/kueue/cycles.h"
#include "actors/kueue/decision.h"
#include "actors/kueue/jobs.h"
#include "api/kueue.h"
#include "api/namespace.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/policies.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "base/time.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"

namespace ksched::kueue {

namespace {

bool isInstalled(const Cluster& cluster) {
  return cluster.has(api::ClusterQueue::kKind) || cluster.has(api::LocalQueue::kKind) ||
         cluster.has(api::KueueWorkload::kKind);
}

// Whether anything that Kueue reads has changed since it last ran, in this settle or an earlier one.
struct Staleness final : Index {
  explicit Staleness(const Cluster& /*cluster*/) {}

  void update(const Delta& change) override {
    const api::Object* object = change.object();
    if (object == nullptr || isStale) return;
    const auto* pod = api::as<api::Pod>(change.after);
    const bool awaitsKueue = pod != nullptr && pod->pending() &&
                             (isGatedByKueue(*pod) || (!change.before && !pod->remade &&
                                                       pod->metadata.controllerKind() != api::Job::kKind.name));
    const bool freesQuota = change.pod && !change.after && object->labels().contains(api::kQueueNameLabel);
    isStale = awaitsKueue || freesQuota || object->kind().group() == api::ClusterQueue::kKind.group() ||
              change.is<api::Job>() || change.is<api::Namespace>() || change.is<api::LimitRange>() ||
              change.is<Decision>();
  }

  mutable bool isStale = true;
};

void setCondition(api::KueueWorkload& workload, std::string_view type, bool holds, Time at) {
  std::erase_if(workload.conditions, [&](const api::Condition& one) { return one.type == type; });
  if (holds) workload.conditions.push_back({.type = Symbol(type), .status = Symbol("True"), .lastTransitionTime = at});
}

// What one run has changed of a Workload.
struct Update {
  std::shared_ptr<api::KueueWorkload> workload;  // null if only the decision is new
  Decision decision;
  bool stops = false;
  bool starts = false;
};

std::optional<Update> updateOf(const Applicant& applicant) {
  const api::KueueWorkload& before = *applicant.object;
  const bool admitted = applicant.decision.standing == Standing::Admitted;
  if (applicant.decision.wasAdmitted && admitted && !applicant.wasEvicted && before.is("Admitted")) return std::nullopt;
  Update update{.decision = applicant.decision, .stops = applicant.wasEvicted && before.is("Admitted")};
  update.starts = admitted && (update.stops || !before.is("Admitted"));
  if (!applicant.wasEvicted && !update.starts && applicant.holds == before.is("QuotaReserved")) return update;
  update.workload = std::make_shared<api::KueueWorkload>(before);
  api::KueueWorkload& after = *update.workload;
  after.clusterQueue = applicant.holds ? applicant.decision.clusterQueue : Symbol();
  after.assignments = applicant.assignments;
  after.checks = applicant.checks;
  setCondition(after, "QuotaReserved", applicant.holds, applicant.reservedAt);
  setCondition(after, "Admitted", admitted, applicant.reservedAt);
  if (applicant.holds) setCondition(after, "Evicted", false, {});
  return update;
}

class Kueue final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    Cluster& cluster = turn.cluster;
    if (!cluster.index<Staleness>().isStale) return;
    isInstalled(cluster) ? run(turn) : warnOfAbsence(turn);
    cluster.index<Staleness>().isStale = false;
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    const Cluster& cluster = turn.cluster;
    if (turn.settings.only || turn.settings.scheduler == nullptr || !isInstalled(cluster)) return;
    auto section = std::make_shared<Admissions>();
    for (const auto* decision : cluster.all<Decision>()) {
      const auto workload =
          std::static_pointer_cast<const api::KueueWorkload>(cluster.get(api::KueueWorkload::kKind, decision->key()));
      if (workload)
        section->entries.push_back(
            {std::static_pointer_cast<const Decision>(cluster.get(Decision::kKind, decision->key())), workload});
    }
    const auto noteIfNeverQueued = [&](const api::Object& object, std::string_view noun) {
      if (object.stored || workloadOf(cluster, object) != nullptr) return;
      section->withoutWorkload.push_back(
          {.key = object.key(),
           .noun = noun,
           .result = "held",
           .message = "Kueue makes no Workload for it: its priority class is missing, or its pod group is incomplete",
           .fails = true,
           .origin = object.origin});
    };
    for (const auto* job : cluster.all<api::Job>()) {
      if (job->spec.suspend && !queueOf(cluster, *job).empty()) noteIfNeverQueued(*job, "Job");
    }
    for (const api::NamespacedName key : turn.record.withResult(outcome::Result::Gated)) {
      if (const PodId pod = cluster.podId(key); pod && isGatedByKueue(cluster.pod(pod)))
        noteIfNeverQueued(cluster.pod(pod), "gated pod");
    }
    outcome.sections.push_back(std::move(section));
  }

 private:
  static void warnOfAbsence(actors::Turn& turn) {
    const auto waits = [](const api::Job* job) {
      return job->labels().contains(api::kQueueNameLabel) && (job->spec.suspend || !job->stored);
    };
    if (std::ranges::none_of(turn.cluster.all<api::Job>(), waits)) return;
    turn.server.warn({"MissingKind",
                      "a Job names a queue, and the input lacks Kueue's objects; add the output of: kubectl get "
                      "clusterqueues,localqueues,cohorts,resourceflavors,admissionchecks,workloadpriorityclasses,"
                      "workloads.kueue.x-k8s.io -A -o json"});
  }

  static void run(actors::Turn& turn) {
    Cluster& cluster = turn.cluster;
    composeWorkloads(turn.server);
    Warnings warnings;
    std::vector<Update> updates;
    {
      const Cycles cycles(cluster, warnings);
      for (const Applicant& applicant : cycles.applicants()) {
        if (std::optional<Update> update = updateOf(applicant)) updates.push_back(std::move(*update));
      }
    }
    for (const Warning& warning : warnings) turn.server.warn(warning);
    for (Update& update : updates) {
      update.decision.partial = !warnings.empty();
      cluster.apply(put(std::move(update.decision)));
      if (update.workload) cluster.apply(Put{update.workload});
      if (update.stops) stop(turn.server, *update.workload);
      if (update.starts) start(cluster, *update.workload);
    }
  }
};

}  // namespace

std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& /*settings*/) {
  return isInstalled(cluster) || cluster.has(api::Job::kKind) ? std::make_unique<Kueue>() : nullptr;
}

}  // namespace ksched::kueue
