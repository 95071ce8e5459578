#include "actors/cluster_autoscaler/loops.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "actors/scale_up/new_nodes.h"
#include "api/conventions.h"
#include "api/gang_membership.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/edit.h"
#include "cluster/occupancy.h"
#include "cluster/resources.h"
#include "cluster/snapshot_time.h"

namespace ksched::cluster_autoscaler {

namespace {

using outcome::Growth;

outcome::ScaleUp answerOf(Growth result, std::string_view reason = "") {
  return {.by = "cluster-autoscaler", .result = result, .reason = reason};
}

std::vector<PodSet> setsOf(const Cluster& cluster, const std::vector<PodId>& pods) {
  std::vector<PodSet> sets;
  std::unordered_map<Symbol, std::vector<std::size_t>> byController;
  for (const PodId id : pods) {
    const api::Pod& pod = cluster.pod(id);
    const api::OwnerReference* owner = pod.metadata.controller();
    std::vector<std::size_t>& known = byController[owner != nullptr ? owner->name : Symbol()];
    const auto same = std::ranges::find_if(
        known, [&](std::size_t set) { return api::interchangeable(cluster.pod(sets[set][0]), pod); });
    if (same != known.end()) {
      sets[*same].push_back(id);
      continue;
    }
    if (owner != nullptr) known.push_back(sets.size());
    sets.push_back({id});
  }
  return sets;
}

std::string refusalMessage(const outcome::ScaleUp& answer) {
  std::map<std::string, std::int64_t> groupsByReason;
  for (const auto& refusal : answer.refusals) {
    for (const std::string& reason : refusal.second) ++groupsByReason[reason];
  }
  std::vector<std::string> parts;
  parts.reserve(groupsByReason.size());
  for (const auto& [reason, count] : groupsByReason) parts.push_back(concat(count, ' ', reason));
  std::ranges::sort(parts);
  return "pod didn't trigger scale-up: " + join(parts, ", ");
}

// The last number of MIN:MAX or TYPE:MIN:MAX.
std::int64_t maximumIn(std::string_view range) {
  return std::clamp<std::int64_t>(parseInteger(range.substr(range.rfind(':') + 1)).value_or(INT32_MAX), 0, INT32_MAX);
}

}  // namespace

Loops::Loops(Cluster& cluster, const Flags& flags, std::vector<PodId> pods, scale_up::Plan& out)
    : cluster_(cluster), flags_(flags), pods_(std::move(pods)), out_(out), simulator_(cluster) {
  const std::vector<Symbol> lostZones = scale_up::lostZones(cluster);
  for (Group& group : groupsOf(cluster, flags, out.warnings)) {
    GroupState& state =
        groups_.emplace_back(GroupState{.made = templateOf(cluster, flags, group, out.warnings),
                                        .target = group.stated.targetSize.value_or(group.members.size()),
                                        .activity = group.stated.scaleUp.value_or(api::GroupActivity::NoActivity)});
    for (const NodeId member : group.members) {
      const Health health = healthOf(cluster, flags, cluster.node(member));
      if (health == Health::Starting) state.starting.push_back(member);
      if (health != Health::Starting) ++(health == Health::Ready ? state.ready : state.unready);
    }
    if (state.made && contains(lostZones, api::zoneOf(state.made->node))) state.activity = api::GroupActivity::Backoff;
    state.group = std::move(group);
  }
  std::int64_t unready = 0;
  for (const NodeId node : cluster.nodeOrder()) {
    const Health health = healthOf(cluster, flags, cluster.node(node));
    unready += health == Health::Unready ? 1 : 0;
    readyNodes_ += health == Health::Ready && !cluster.node(node).spec.unschedulable ? 1 : 0;
  }
  if (areTooMany(unready, static_cast<std::int64_t>(cluster.nodeCount()))) {
    for (const PodId pod : pods_) out.pods[pod] = answerOf(Growth::Ignored, "ClusterUnhealthy");
    return;
  }
  std::ranges::sort(pods_, [&](PodId a, PodId b) {
    const api::Pod &first = cluster.pod(a), &second = cluster.pod(b);
    return first.priority() != second.priority() ? first.priority() > second.priority()
                                                 : api::arrivesBefore(first, second);
  });
  // A group whose new nodes never take their pods would otherwise grow to its maximum, one loop at a time.
  const std::size_t mostLoops = 200 + groups_.size();
  std::size_t loop = 0;
  while (loop < mostLoops && runOnce(loop == 0)) ++loop;
  cameToRest_ = loop < mostLoops;
  if (!cameToRest_)
    out.warnings.push_back({"Unsettled", "Cluster Autoscaler's groups keep growing, so this answer is partial"});
}

bool Loops::areTooMany(std::int64_t unready, std::int64_t of) const {
  const auto count = static_cast<double>(unready);
  return count > flags_.number("ok-total-unready-count", 3) &&
         count > flags_.number("max-total-unready-percentage", 45) / 100 * static_cast<double>(of);
}

bool Loops::runOnce(bool first) {
  const Transaction untouched(cluster_);
  addUpcoming();
  const std::vector<PodId> pods = podsToHelp(first);
  if (const double most = flags_.number("max-nodes-total", 0); most > 0 && static_cast<double>(readyNodes_) >= most) {
    for (const PodId pod : pods)
      (out_.pods[pod] = answerOf(Growth::Refused)).message =
          "pod didn't trigger scale-up: max total nodes in cluster reached";
    return false;
  }
  const std::vector<PodSet> sets = setsOf(cluster_, pods);
  return !sets.empty() && grow(candidatesFor(sets), first);
}

void Loops::addUpcoming() {
  const std::int64_t cutoff = flags_.priorityCutoff();
  for (const NodeId node : std::vector(cluster_.nodeOrder())) {
    if (cluster_.occupancy(node).lowestPriority >= cutoff) continue;
    for (const Occupancy::Resident resident : std::vector(cluster_.occupancy(node).pods)) {
      if (resident.priority < cutoff) cluster_.apply(removed(cluster_.pod(resident.id)));
    }
  }
  for (const GroupState& state : groups_) {
    for (const NodeId node : state.upcoming() > 0 ? state.starting : std::vector<NodeId>())
      cluster_.apply(removed(cluster_.node(node)));
  }
  nodes_.clear();
  upcoming_.clear();
  for (const auto* node : cluster_.all<api::Node>()) nodes_.push_back(cluster_.nodeId(node->metadata.name));
  for (const GroupState& state : groups_) {
    for (std::int64_t i = 0; state.made && i < state.upcoming(); ++i)
      upcoming_[nodes_.emplace_back(simulator_.add(*state.made))] = state.group.name();
  }
}

std::vector<PodId> Loops::podsToHelp(bool first) {
  const std::int64_t cutoff = flags_.priorityCutoff();
  std::vector<PodId> waiting;
  for (const PodId id : pods_) {
    const Symbol nominated = cluster_.pod(id).status.nominatedNodeName;
    if (cluster_.pod(id).priority() < cutoff) {
      out_.pods[id] = answerOf(Growth::Ignored, "Expendable");
    } else if (!nominated.empty()) {
      out_.pods[id] = answerOf(Growth::Ignored, "Nominated");
      if (const NodeId node = cluster_.nodeId(nominated)) simulator_.place(id, node);
    } else {
      waiting.push_back(id);
    }
  }
  std::vector<PodId> rest;
  for (const PodId id : waiting) {
    if (const NodeId node = simulator_.placeOnAny(id, nodes_)) {
      answerWaiting(id, node, first);
      continue;
    }
    const api::Pod& pod = cluster_.pod(id);
    const Duration delay = std::max(
        parseDuration(flags_.text("new-pod-scale-up-delay")).value_or(Duration()),
        parseDuration(
            pod.metadata.annotations->get(Symbol("cluster-autoscaler.kubernetes.io/pod-scale-up-delay")).text())
            .value_or(Duration()));
    if (pod.metadata.controllerKind() == api::DaemonSet::kKind.name) {
      out_.pods[id] = answerOf(Growth::Ignored, "DaemonSet");
    } else if (pod.stored && cluster_.index<SnapshotTime>().since(pod.metadata.creationTimestamp) < delay) {
      out_.pods[id] = answerOf(Growth::Ignored, "Delayed");
    } else {
      rest.push_back(id);
    }
  }
  return rest;
}

void Loops::answerWaiting(PodId pod, NodeId node, bool first) {
  outcome::ScaleUp& answer = out_.pods[pod] = answerOf(Growth::Ignored, "FitsExistingNode");
  if (!upcoming_.contains(node)) return;
  if (first) waitedAtFirst_.insert(pod);
  answer = answerOf(waitedAtFirst_.contains(pod) ? Growth::InFlight : Growth::NewNode);
  answer.pool = upcoming_.at(node);
  if (const auto trigger = triggers_.find(pod); trigger != triggers_.end()) answer = trigger->second;
}

std::pair<std::int64_t, std::vector<std::string>> Loops::quotaFor(const Template& made) const {
  std::pair<std::int64_t, std::vector<std::string>> quota{INT32_MAX, {}};
  const auto limit = [&](std::string_view name, std::int64_t most, const auto& amountOn) {
    if (amountOn(made.node) <= 0) return;
    for (const NodeId node : nodes_) most -= amountOn(cluster_.node(node));
    quota.first = std::min(quota.first, std::max<std::int64_t>(most, 0) / amountOn(made.node));
    if (most < amountOn(made.node)) quota.second.emplace_back(name);
  };
  for (const auto& [flag, resource, unit] :
       {std::tuple("cores-total", api::kCpu, std::int64_t{1}), {"memory-total", api::kMemory, 1024 * kMebibyte}}) {
    const Symbol name = resource;
    if (!flags_.text(flag).empty())
      limit(name.text(), maximumIn(flags_.text(flag)) * unit,
            [name](const api::Node& node) { return node.status.capacity->get(name).value(); });
  }
  for (const std::string_view range : flags_.all("gpu-total")) {
    const std::string_view type = range.substr(0, range.find(':'));
    limit(type, maximumIn(range), [&](const api::Node& node) {
      return node.labels().get(flags_.gpuLabel()) == type ? node.status.capacity->get(Symbol("nvidia.com/gpu")).value()
                                                          : 0;
    });
  }
  std::ranges::sort(quota.second);
  return quota;
}

std::string Loops::reasonToSkip(const GroupState& state) const {
  const std::int64_t missing = state.target - state.upcoming() - state.ready;
  if (state.group.members.empty() ? missing > 0 : areTooMany(missing, std::ssize(state.group.members)))
    return std::string(kNotReadyForScaleUp);
  if (state.activity == api::GroupActivity::Backoff) return std::string(kInBackoff);
  if (state.room() == 0) return std::string(kAtMaximum);
  if (!state.made) return std::string(kNotReadyForScaleUp);
  const std::vector<std::string> exceeded = quotaFor(*state.made).second;
  return exceeded.empty() ? "" : "exceeded quota: \"cluster-wide\", resources: " + join(exceeded, ", ");
}

std::vector<Loops::Candidate> Loops::candidatesFor(const std::vector<PodSet>& sets) {
  std::vector<Candidate> candidates;
  std::vector<outcome::ScaleUp> answers(sets.size(), answerOf(Growth::Ignored, "NoEstimate"));
  for (GroupState& state : groups_) {
    skipped_[state.group.name()] = reasonToSkip(state);
    if (!whySkipped(state).empty()) continue;
    const Transaction untouched(cluster_);
    const NodeId node = simulator_.add(state.made.value());
    Candidate candidate{&state};
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const PodId pod = sets[i][0];
      if (state.neverTakes.contains(pod)) continue;
      if (const std::optional<Simulator::Refusal> refusal = simulator_.check(pod, node)) {
        if (refusal->holdsWhateverRunsElsewhere()) state.neverTakes.insert(pod);
        continue;
      }
      answers[i].candidates.push_back(state.group.name());
      candidate.sets.push_back(&sets[i]);
    }
    if (!candidate.sets.empty()) candidates.push_back(std::move(candidate));
  }
  wordRefusals(sets, answers);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const PodId pod : sets[i]) out_.pods[pod] = answers[i];
  }
  return candidates;
}

void Loops::wordRefusals(const std::vector<PodSet>& sets, std::vector<outcome::ScaleUp>& answers) {
  std::vector<std::size_t> refused;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (answers[i].candidates.empty()) answers[refused.emplace_back(i)] = answerOf(Growth::Refused);
  }
  if (refused.empty()) return;
  for (const GroupState& state : groups_) {
    const std::string& skip = whySkipped(state);
    const bool checks =
        state.made && (skip.empty() || flags_.isOn("scaleup-simulation-for-skipped-node-groups-enabled"));
    const Transaction untouched(cluster_);
    const NodeId node = checks ? simulator_.add(*state.made) : NodeId();
    for (const std::size_t i : refused) {
      const std::optional<Simulator::Refusal> refusal = checks ? simulator_.check(sets[i][0], node) : std::nullopt;
      answers[i].refusals[state.group.name()] = refusal ? refusal->reasons : std::vector{skip};
    }
  }
  for (const std::size_t i : refused) answers[i].message = refusalMessage(answers[i]);
}

std::vector<GroupState*> Loops::withSimilar(const Candidate& chosen, const std::vector<Candidate>& all) const {
  std::vector<GroupState*> groups{chosen.state};
  for (const Candidate& other : all) {
    const std::optional<Template>&own = chosen.state->made, &its = other.state->made;
    if (&other != &chosen && flags_.isOn("balance-similar-node-groups") &&
        std::ranges::includes(other.sets, chosen.sets) &&
        areAlike(flags_, own.value(), its.value(), cluster_.release()))
      groups.push_back(other.state);
  }
  return groups;
}

std::int64_t Loops::roomInCluster() const {
  const auto most = static_cast<std::int64_t>(flags_.number("max-nodes-total", 0));
  return most > 0 ? most - std::ssize(nodes_) : INT32_MAX;
}

bool Loops::grow(const std::vector<Candidate>& candidates, bool first) {
  std::vector<Expansion> expansions;
  for (const Candidate& candidate : candidates) {
    std::int64_t room = 0;
    for (const GroupState* state : withSimilar(candidate, candidates)) room += state->room();
    const auto atOnce = static_cast<std::int64_t>(flags_.number("max-nodes-per-scaleup", 1000));
    const Template& made = candidate.state->made.value();
    Estimate packed = estimate(cluster_, simulator_, made, candidate.sets,
                               std::min({room, roomInCluster(), atOnce > 0 ? atOnce : room}));
    if (!packed.pods.empty()) expansions.push_back({candidate.state->group.name(), &made, std::move(packed)});
  }
  const std::vector<const Expansion*> best = bestOf(cluster_, flags_, expansions);
  for (const Expansion& one : first ? std::span(expansions) : std::span<Expansion>())
    out_.options.push_back({one.group, one.estimate.nodes, std::ssize(one.estimate.pods), contains(best, &one)});
  if (best.empty()) return false;

  const Expansion& chosen = *best[0];
  std::vector<GroupState*> groups = withSimilar(
      *std::ranges::find(candidates, chosen.group, [](const Candidate& one) { return one.state->group.name(); }),
      candidates);
  std::ranges::stable_sort(groups, {}, &GroupState::target);
  std::vector<std::int64_t> before;
  before.reserve(groups.size());
  for (const GroupState* state : groups) before.push_back(state->target);
  for (std::int64_t left = std::min({chosen.estimate.nodes, roomInCluster(), quotaFor(*chosen.made).first}); left > 0;
       --left) {
    GroupState& smallest = **std::ranges::min_element(
        groups, {}, [](const GroupState* state) { return std::pair(state->room() == 0, state->target); });
    if (smallest.room() == 0) break;
    ++smallest.target;
    ++smallest.added;
    smallest.activity = api::GroupActivity::InProgress;
  }
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i]->target > before[i])
      parts.push_back(concat('{', groups[i]->group.name(), ' ', before[i], "->", groups[i]->target,
                             " (max: ", groups[i]->group.stated.spec.maxSize, ")}"));
  }
  for (const PodId pod : chosen.estimate.pods) {
    outcome::ScaleUp trigger = answerOf(Growth::NewNode);
    trigger.pool = chosen.group;
    trigger.candidates = out_.pods.at(pod).candidates;
    trigger.message = concat("pod triggered scale-up: [", join(parts, " "), ']');
    triggers_.try_emplace(pod, std::move(trigger));
  }
  return !parts.empty();
}

}  // namespace ksched::cluster_autoscaler
