#include "actors/volcano/run.h"

#include <algorithm>
#include <set>

#include "actors/volcano/actions.h"
#include "actors/volcano/group_controllers.h"
#include "actors/volcano/node_tests.h"
#include "actors/volcano/shares.h"
#include "api/gang_membership.h"
#include "api/volcano.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/gangs.h"
#include "framework/placement.h"

namespace ksched::volcano {

namespace {

using outcome::Result;

// The pods that wait for Volcano, and some that no longer do.
struct Waiting final : Index {
  explicit Waiting(const Cluster& cluster) {
    for (std::size_t slot = 0; slot < cluster.podSlots(); ++slot) {
      if (cluster.exists(PodId(slot)) && isVolcanos(cluster.pod(PodId(slot)))) pods.insert(PodId(slot));
    }
  }
  void update(const Delta& change) override {
    const auto* pod = api::as<api::Pod>(change.after);
    if (pod != nullptr && isVolcanos(*pod)) {
      pods.insert(change.pod);
    } else if (change.pod) {
      pods.erase(change.pod);
    }
  }

  std::set<PodId> pods;
};

bool hasEnough(const Group& group) { return group.counted(Group::Counting::Ready) >= group.minimum(); }

bool wasAllocated(const Member& member) {
  return member.state == State::Pending && member.lastState == State::Allocated;
}

std::string summaryOf(const Group& group) {
  std::map<std::string, std::int64_t> states{{"minAvailable", group.minimum()}};
  std::map<std::string, std::int64_t> pending;
  for (const Member& member : group.members) {
    ++states[std::string(nameOf(member.state))];
    if (member.state == State::Pending) ++pending[wasAllocated(member) ? "Schedulable" : "Unschedulable"];
  }
  const auto failed = std::ranges::find_if(group.members, [](const Member& member) { return !member.error.empty(); });
  return concat("pod group is ", hasEnough(group) ? "" : "not ", "ready, ", countedList(states),
                pending.empty() ? "" : "; Pending: " + countedList(pending),
                failed == group.members.end()
                    ? ""
                    : concat(". Origin reason is ", failed->pod->metadata.name, ": ", failed->error));
}

outcome::PodGroupStatus statusOf(const Group& group, const Config& config) {
  const auto count = [&](State state) { return static_cast<std::int32_t>(group.count(state)); };
  outcome::PodGroupStatus status{.running = count(State::Running),
                                 .succeeded = count(State::Succeeded),
                                 .failed = count(State::Failed),
                                 .conditions = group.object->status.conditions};
  const bool writes = config.has("gang") && !group.members.empty();
  if (writes) {
    api::Condition condition{Symbol("Scheduled"), Symbol("True"), Symbol("tasks in gang are ready to be scheduled")};
    const std::int64_t unready =
        group.minimum() - group.counted(Group::Counting::Held) - std::ranges::count_if(group.members, wasAllocated);
    if (!hasEnough(group))
      condition = {
          Symbol("Unschedulable"), Symbol("True"), Symbol("NotEnoughResources"),
          Symbol(concat(unready, '/', group.members.size(), " tasks in gang unschedulable: ", summaryOf(group)))};
    const auto same = std::ranges::find(status.conditions, condition.type, &api::Condition::type);
    (same != status.conditions.end() ? *same : status.conditions.emplace_back()) = condition;
  }
  const std::int64_t live = group.count(State::Running) + group.count(State::Bound);
  if (status.running > 0 && writes && !hasEnough(group)) {
    status.phase = "Unknown";
  } else if (live + status.succeeded + status.failed >= group.minimum()) {
    status.phase = live == 0 ? "Completed" : "Running";
  } else {
    status.phase = group.phase == "Inqueue" ? "Inqueue" : "Pending";
  }
  return status;
}

outcome::PodOutcome entryOf(const Cluster& cluster, const Member& member, const std::string& summary) {
  outcome::PodOutcome entry{.key = member.pod->key(),
                            .result = Result::Unschedulable,
                            .message = member.error.empty() ? summary : member.error};
  if (member.state == State::Binding)
    return {.key = entry.key, .result = Result::Scheduled, .node = cluster.nodeName(member.node)};
  if (member.state == State::Releasing) return {.key = entry.key};
  if (member.isGated())
    return {
        .key = entry.key, .result = Result::Gated, .diagnosis = {.unschedulablePlugins = {Symbol("SchedulingGates")}}};
  if (member.lastState == State::Pending) return entry;
  entry.message =
      concat("Pod ", toString(entry.key), " can possibly be assigned to ", cluster.nodeName(member.lastNode), ", once ",
             member.lastState == State::Pipelined ? "resource is released and " : "", "minAvailable is satisfied");
  return entry;
}

void reportOn(const Session& session, const Group& group, Report& report) {
  GroupReport& out = report.groups[group.object->key()];
  std::vector<api::NamespacedName> victims = std::move(out.outcome.victims);
  out = {.outcome = {.key = toString(group.object->key()),
                     .api = "volcano",
                     .podGroupObject = true,
                     .partial = report.partial,
                     .minMember = group.object->spec.minMember,
                     .placed = static_cast<std::int32_t>(group.count(State::Running) + group.count(State::Bound) +
                                                         group.count(State::Binding)),
                     .status = statusOf(group, session.config),
                     .enqueueMessage = group.enqueueMessage},
         .object = group.object,
         .isReady = !group.isPending() && group.reaches(Group::Counting::Held) && group.count(State::Allocated) == 0,
         .isValid = group.reaches(Group::Counting::Valid),
         .members = group.counted(Group::Counting::Valid),
         .hindrance = group.hindrance,
         .promised = promisedTo(group),
         .held = group.held};
  std::int64_t lacking = out.isReady ? INT64_MAX : group.minimum() - group.counted(Group::Counting::Held);
  for (const Member& member : group.members) {
    if (member.isEvicted) victims.push_back(member.pod->key());
    if (member.state == State::Pending && lacking-- > 0) out.wanted.add(member.request);
    if (wasAllocated(member) || member.state == State::Allocated)
      out.tentative.emplace_back(member.id, member.lastNode);
    if (!out.failed && !member.error.empty()) out.failed = member.id;
  }
  // Other samples of the nodes could have packed its members more tightly.
  out.outcome.partial =
      out.outcome.partial || (out.failed && !out.tentative.empty() &&
                              NodeTest::nodesToFind(session.cluster.nodeCount()) < session.cluster.nodeCount());
  std::ranges::sort(victims, api::ByKey());
  out.outcome.victims = std::move(victims);
  const std::string summary = summaryOf(group);
  for (const Member& member : group.members) {
    if (member.pod->pending())
      (report.pods[member.pod->key()] = entryOf(session.cluster, member, summary)).partial = out.outcome.partial;
  }
}

// What lasts of a cycle. Says whether it calls for another.
bool addEdits(const Session& session, const Group& group, const outcome::PodGroupStatus& status, Edits& out) {
  const std::size_t before = out.size();
  for (const Member& member : group.members) {
    const Symbol node = member.lastNode ? session.cluster.nodeName(member.lastNode) : Symbol();
    if (member.isEvicted) {
      out.emplace_back(removed(*member.pod));
    } else if (member.state == State::Binding) {
      out.emplace_back(placedOn(*member.pod, node, Placed::Bound));
    } else if (member.isNominated && member.pod->status.nominatedNodeName != node) {
      out.emplace_back(edited(*member.pod, [&](api::Pod& copy) { copy.status.nominatedNodeName = node; }));
    }
  }
  const bool goesOn = out.size() > before || group.object->status.phase != status.phase;
  const auto sameType = [](const api::Condition& a, const api::Condition& b) { return a.type == b.type; };
  if (!goesOn && std::ranges::equal(group.object->status.conditions, status.conditions, sameType)) return false;
  out.emplace_back(edited(*group.object, [&](api::VolcanoPodGroup& copy) {
    copy.status.phase = Symbol(status.phase);
    copy.status.conditions = status.conditions;
  }));
  return goesOn;
}

bool runCycle(Cluster& cluster, const Config& config, Plugins& plugins, Report& report) {
  Edits edits;
  bool goesOn = false;
  {
    const Transaction tentative(cluster);
    Session session(cluster, config);
    divideShares(session);
    report.queues = session.queues;
    for (const std::string& action : config.actions) {
      if (action == "enqueue") enqueue(session);
      if (action == "allocate") allocate(session, plugins);
      if (action == "backfill") backfill(session, plugins);
      if (action == "preempt") preempt(session, plugins);
      if (action == "reclaim") reclaim(session, plugins);
    }
    for (const Group& group : session.groups) {
      reportOn(session, group, report);
      goesOn = addEdits(session, group, report.groups.at(group.object->key()).outcome.status.value(), edits) || goesOn;
    }
    for (const PodId id : session.unseen) {
      const api::Pod& pod = cluster.pod(id);
      report.pods[pod.key()] = {
          .key = pod.key(),
          .result = pod.terminating() ? Result::Skipped : Result::Gated,
          .partial = !cluster.has(api::VolcanoQueue::kKind),
          .diagnosis = {.preEnqueueMsg = "Volcano does not see it: its PodGroup or that group's Queue is missing"}};
    }
  }
  cluster.applyAll(edits);
  return goesOn;
}

}  // namespace

bool isVolcanos(const api::Pod& pod) { return pod.spec.schedulerName == api::kVolcanoScheduler && pod.pending(); }

std::vector<outcome::PodGroupOutcome> observe(Cluster& cluster) {
  Warnings unheard;
  const Config config = configOf(cluster, unheard);
  const Session session(cluster, config);
  Report report;
  for (const Group& group : session.groups) reportOn(session, group, report);
  std::vector<outcome::PodGroupOutcome> groups;
  for (auto& entry : report.groups) {
    entry.second.outcome.status.value().conditions.clear();
    groups.push_back(std::move(entry.second.outcome));
  }
  return groups;
}

bool runsIn(const Cluster& cluster) {
  return isAnotherActors(cluster, api::Dialect::Volcano) &&
         (cluster.has(api::VolcanoJob::kKind) || cluster.has(api::VolcanoPodGroup::kKind) ||
          !cluster.index<Waiting>().pods.empty());
}

void run(apiserver::ApiServer& server, std::uint64_t seed, Report& report) {
  constexpr int kMostCycles = 100;
  Cluster& cluster = server.cluster();
  Warnings warnings;
  const Config config = configOf(cluster, warnings);
  report.dividesByWeight = config.has("proportion");
  report.partial = std::ranges::count(warnings, "NotModelled", &Warning::code) > 0;
  if (NodeTest::nodesToFind(cluster.nodeCount()) < cluster.nodeCount())
    warnings.push_back({"Sampled",
                        "on over 100 nodes Volcano scores only the first that pass, in an order of its own; this "
                        "answer takes them in kube-scheduler's"});
  Plugins plugins(cluster, config, seed);
  const std::set<PodId>& waiting = cluster.index<Waiting>().pods;
  makeGroups(server, {waiting.begin(), waiting.end()});
  int cycles = 0;
  do {
    makePods(server);
  } while (runCycle(cluster, config, plugins, report) && ++cycles < kMostCycles);
  if (cycles == kMostCycles)
    warnings.push_back(
        {"Unsettled",
         "Volcano's groups keep evicting each other, as they would in the cluster; this answer is one moment of that"});
  for (const Warning& warning : warnings) server.warn(warning);
}

}  // namespace ksched::volcano
