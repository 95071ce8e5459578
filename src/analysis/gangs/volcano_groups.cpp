#include "analysis/gangs/volcano_groups.h"

#include <algorithm>
#include <cstdint>

#include "actors/controllers/rollout.h"
#include "actors/volcano/advice.h"
#include "actors/volcano/group_controllers.h"
#include "actors/volcano/run.h"
#include "analysis/causes/funnel.h"
#include "analysis/causes/root_cause.h"
#include "analysis/causes/survey.h"
#include "analysis/fixes/node_proposals.h"
#include "analysis/fixes/pod_proposals.h"
#include "api/gang_membership.h"
#include "api/gangs.h"
#include "api/pod.h"
#include "api/volcano.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/gangs.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "framework/placement.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

namespace {

// A Job that is made again gets another group, and a pod may have had none.
api::NamespacedName groupKeyOf(const Cluster& cluster, const api::Object& original) {
  const api::ObjectPtr now = cluster.get(original.kind(), original.key());
  const api::Object& object = now ? *now : original;
  const api::VolcanoJob* job = api::as<api::VolcanoJob>(&object) != nullptr ? api::as<api::VolcanoJob>(&object)
                                                                            : volcano::jobOf(cluster, object);
  if (const api::VolcanoPodGroup* group = job != nullptr ? volcano::groupOfJob(cluster, *job) : nullptr)
    return group->key();
  const auto* pod = api::as<api::Pod>(&object);
  if (pod == nullptr) return object.key();
  const std::vector<PodId> fellows = now ? std::vector<PodId>() : podsOf(cluster, ownerOf(cluster, *pod));
  return {pod->metadata.ns, api::gangName(fellows.empty() ? *pod : cluster.pod(fellows.back()), api::Dialect::Volcano)};
}

// Volcano's run, and what holds one group back after it. It changes the cluster.
class Inquiry {
 public:
  Inquiry(const scheduler::Scheduler& plain, Cluster& cluster, const api::Object& object, Warnings& warnings)
      : plain_(plain), cluster_(cluster) {
    apiserver::ApiServer server(cluster, warnings);
    volcano::run(server, plain.seed, report);
    key = groupKeyOf(cluster, object);
    if (const auto found = report.groups.find(key); found != report.groups.end()) group = &found->second;
    if (group == nullptr || !group->isReady || group->members > group->outcome.placed)
      advice = volcano::adviceFor(cluster, report, key);
  }

  // Finds the obstacles of the first member that fails, with those before it in their places.
  void askNodes(const FixSteps& steps) {
    if (group == nullptr || !advice.cause.empty() || !group->failed) return;
    const Transaction untouched(cluster_);
    for (const auto& [pod, node] : group->tentative)
      cluster_.apply(placedOn(cluster_.pod(pod), cluster_.nodeName(node), Placed::Assumed));
    scheduler::Attempt attempt = attemptAlone(plain_, cluster_, group->failed, outcome::Detail::Brief);
    const Survey survey(plain_, cluster_, group->failed, attempt, {});
    const bool isRejected = survey.nodes().size() == cluster_.nodeCount() && cluster_.nodeCount() > 0;
    const std::string why = !survey.refusals().empty() ? rootCause(survey.refusals(), advice.background)
                            : isRejected
                                ? rootCause(cluster_, survey, funnelOf(survey, cluster_), advice.background)
                                : "Volcano says " + quoting(report.pods.at(cluster_.pod(group->failed).key()).message);
    const std::int64_t placed = group->outcome.placed + std::ssize(group->tentative);
    advice.cause = placed == 0 ? why
                               : concat(placed, " of its ", counted(group->members, "member"),
                                        placed == 1 ? " has" : " have", " room. For the next, ", why);
    advice.proposals = proposalsFor(plain_, cluster_, group->failed, attempt);
    std::erase_if(advice.proposals, [&](Proposal& one) {
      return one.action == Action::RaisePriority || !volcano::redirectToJob(cluster_, one);
    });
    addNodesForAll(cluster_, group->failed, std::max<std::int64_t>(group->object->spec.minMember - placed, 1), steps,
                   advice.proposals);
    volcano::proposeLowerMinimum(cluster_, *group->object, placed, advice.proposals);
  }

  volcano::Report report;
  api::NamespacedName key;
  const volcano::GroupReport* group = nullptr;
  volcano::Advice advice;

 private:
  const scheduler::Scheduler& plain_;
  Cluster& cluster_;
};

class VolcanoGoal final : public Goal {
 public:
  // A group that is ready already wants the rest of its members placed.
  VolcanoGoal(const scheduler::Scheduler& plain, api::ObjectPtr object, bool wantsAll)
      : plain_(plain), object_(std::move(object)), wantsAll_(wantsAll) {}

  Probe probe(Cluster& /*cluster*/, const FixSteps& /*steps*/) override { return {.reached = true}; }
  std::vector<api::NamespacedName> rivals(Cluster& /*cluster*/, const Probe& /*success*/) override { return {}; }

  std::vector<PodId> start(Cluster& cluster) override {
    const Gang* gang = cluster.index<Gangs>().find(api::Dialect::Volcano, groupKeyOf(cluster, *object_));
    const Owner owner =
        gang != nullptr && !gang->members.empty() ? ownerOf(cluster, cluster.pod(*gang->members.begin())) : Owner();
    if (const api::ObjectPtr workload = owner.kind.empty() || owner.isPod() ? nullptr : objectOf(cluster, owner))
      controllers::resume(cluster, workload);
    return {};
  }

  Standing standing(Cluster& cluster, const FixSteps& steps) override {
    Warnings unheard;
    Inquiry inquiry(plain_, cluster, *object_, unheard);
    const volcano::GroupReport* group = inquiry.group;
    const std::int64_t placed = group != nullptr ? group->outcome.placed : 0;
    if (group != nullptr && group->isReady && (!wantsAll_ || placed >= group->members))
      return {.running = placed,
              .result = concat(placed, " of ", counted(group->members, "member"), placed == 1 ? " runs" : " run")};
    inquiry.askNodes(steps);
    const std::int64_t missing = group != nullptr
                                     ? std::max<std::int64_t>(group->members, group->object->spec.minMember) - placed -
                                           std::ssize(group->tentative)
                                     : 1;
    return {.running = placed,
            .missing = std::max<std::int64_t>(missing, 1),
            .proposals = std::move(inquiry.advice.proposals)};
  }

  // The Jobs that a change lets into the queue had no pods before, so they are no worse off.
  bool owns(const Cluster& cluster, const api::Pod& pod) const override {
    return (pod.pending() && volcano::jobOf(cluster, pod) != nullptr) ||
           api::NamespacedName{pod.metadata.ns, api::gangName(pod, api::Dialect::Volcano)} ==
               groupKeyOf(cluster, *object_);
  }

 private:
  const scheduler::Scheduler& plain_;
  api::ObjectPtr object_;
  bool wantsAll_;
};

}  // namespace

bool waitsForVolcano(const scheduler::Scheduler& scheduler, const api::Pod& pod) {
  return volcano::isVolcanos(pod) && scheduler.profileFor(pod) == nullptr;
}

void answerForVolcano(const scheduler::Scheduler& scheduler, Cluster& cluster, outcome::Outcome& outcome) {
  const auto waits = [&](const outcome::PodOutcome& entry) {
    return waitsForVolcano(scheduler, cluster.pod(cluster.podId(entry.key)));
  };
  if (std::ranges::none_of(outcome.pods, waits)) return;
  const Transaction untouched(cluster);
  apiserver::ApiServer server(cluster, outcome.warnings);
  volcano::Report report;
  volcano::run(server, scheduler.seed, report);
  for (outcome::PodOutcome& entry : outcome.pods) {
    if (const auto answer = report.pods.find(entry.key); answer != report.pods.end()) entry = answer->second;
  }
}

scheduler::Scheduler withVolcanoProfile(scheduler::Scheduler scheduler) {
  scheduler.profiles.push_back(scheduler.profiles[0]);
  scheduler.profiles.back().schedulerName = api::kVolcanoScheduler;
  return scheduler;
}

VolcanoExplanation explainUnderVolcano(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                       const api::ObjectPtr& object, std::size_t fixes) {
  const scheduler::Scheduler plain = withVolcanoProfile(scheduler);
  VolcanoExplanation out;
  bool isReady = false;
  {
    const Transaction untouched(cluster);
    Inquiry inquiry(plain, cluster, *object, out.warnings);
    inquiry.askNodes({});
    const volcano::GroupReport* group = inquiry.group;
    out.group = inquiry.key;
    if (group != nullptr) out.outcome = group->outcome;
    for (const auto& [key, entry] : inquiry.report.pods) {
      const PodId pod = cluster.podId(key);
      if (pod && key.ns == out.group.ns && api::gangName(cluster.pod(pod), api::Dialect::Volcano) == out.group.name)
        out.pods.push_back(entry);
    }
    isReady = group != nullptr && group->isReady;
    out.cause = std::move(inquiry.advice.cause);
    out.background = std::move(inquiry.advice.background);
    out.stuck = !isReady || !out.cause.empty();
    if (out.stuck && out.cause.empty())
      out.cause = group != nullptr && !group->tentative.empty()
                      ? "its other members are gated, or wait for pods to terminate"
                      : "its members are gated, or wait for pods to terminate";
    const bool isQueued = group != nullptr && group->outcome.status.value().phase != "Pending";
    out.headline = isReady ? concat("has ", group->outcome.placed, " of ", counted(group->members, "member"), " placed")
                   : isQueued ? "cannot start"
                              : "is not let into Volcano's queue";
  }
  if (!out.stuck || fixes == 0) return out;
  VolcanoGoal goal(plain, object, isReady);
  out.fixes = searchFixes({.scheduler = &scheduler}, cluster, goal, fixes);
  return out;
}

}  // namespace ksched::analysis
