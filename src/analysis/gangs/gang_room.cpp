#include "analysis/gangs/gang_room.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "cluster/pod_order.h"
#include "framework/placement.h"
#include "plugins/gangs/koordinator_groups.h"
#include "scheduler/gangs/gang_plugins.h"

namespace ksched::analysis {
namespace {

// Where the operators of Kubeflow, Ray, Spark, JobSet and Volcano put it.
constexpr auto kRoleLabels = std::to_array<std::string_view>(
    {"training.kubeflow.org/replica-type", "training.kubeflow.org/job-role", "ray.io/group", "ray.io/node-type",
     "spark-role", "jobset.sigs.k8s.io/replicatedjob-name", "volcano.sh/task-spec", "role",
     "app.kubernetes.io/component"});

Symbol roleLabelOf(const api::Pod& pod) {
  for (const std::string_view key : kRoleLabels) {
    if (const Symbol role = pod.labels().get(Symbol(key)); !role.empty()) return role;
  }
  return {};
}

bool playSameRole(const Cluster& cluster, PodId a, PodId b) {
  const Resources& x = cluster.footprint(a).requests;
  const Resources& y = cluster.footprint(b).requests;
  return x.cpu == y.cpu && x.memory == y.memory && x.scalars == y.scalars &&
         cluster.pod(a).spec.nodeSelector == cluster.pod(b).spec.nodeSelector;
}

void stripProfile(Profile& profile, const release::Release& release) {
  scheduler::removeGangPlugins(profile, release);
  std::erase_if(profile.enabled[static_cast<std::size_t>(Point::PreEnqueue)],
                [](const Plugin* plugin) { return plugin->name == "SchedulingGates"; });
  profile.enabled[static_cast<std::size_t>(Point::PostFilter)].clear();
}

}  // namespace

scheduler::Scheduler withoutGangRules(const scheduler::Scheduler& scheduler, const Cluster& cluster,
                                      const std::vector<PodId>& pods) {
  scheduler::Scheduler plain = scheduler;
  for (Profile& profile : plain.profiles) stripProfile(profile, cluster.release());
  for (const PodId pod : pods) {
    if (plain.profileFor(cluster.pod(pod)) != nullptr) continue;
    Profile standIn = plain.profiles.front();
    standIn.schedulerName = cluster.pod(pod).schedulerName();
    plain.profiles.push_back(std::move(standIn));
  }
  return plain;
}

std::vector<PodId> podsThatStartWith(const Cluster& cluster, const Gang& gang) {
  std::vector<PodId> pods = pendingMembers(cluster, gang);
  for (const Gang* partner : plugins::partnersOf(cluster, gang)) {
    const std::vector<PodId> more = pendingMembers(cluster, *partner);
    pods.insert(pods.end(), more.begin(), more.end());
  }
  sortByArrival(cluster, pods);
  return pods;
}

GangRoom::GangRoom(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang)
    : plain_(plain), cluster_(cluster), gang_(gang) {
  std::vector<PodId> members(gang.members.begin(), gang.members.end());
  sortByArrival(cluster, members);
  std::vector<Symbol> labels;
  for (const PodId id : members) {
    const api::Pod& pod = cluster.pod(id);
    const Symbol label = roleLabelOf(pod);
    std::size_t at = 0;
    while (at < roles_.size() && (labels[at] != label || !playSameRole(cluster, roles_[at].example, id))) ++at;
    if (at == roles_.size()) {
      labels.push_back(label);
      roles_.push_back({label.empty() ? pod.metadata.name.str() : label.str(), id});
    }
    if (++roles_[at].pods == 2 && label.empty()) roles_[at].name = concat("like ", roles_[at].name);
    if (pod.pending() && !pod.terminating()) roles_[at].leftOut.push_back(id);
  }

  for (const Gang* partner : plugins::partnersOf(cluster, gang)) {
    const std::int32_t minimum = minimumOf(cluster, *partner).value_or(0);
    for (const PodId pod : pendingMembers(cluster, *partner)) {
      if (partner->assigned() < minimum) place(pod);
    }
    if (shortPartner_ == nullptr && partner->assigned() < minimum) shortPartner_ = partner;
  }
}

NodeId GangRoom::place(PodId pod) {
  scheduler::Attempt attempt = attemptAlone(plain_, cluster_, pod, outcome::Detail::Brief);
  if (attempt.outcome.result != outcome::Result::Scheduled) return {};
  for (Edit& edit : placeAsDecided(cluster_, attempt.decision, Placed::Assumed)) placements_.push_back(std::move(edit));
  return attempt.decision.node;
}

std::int32_t GangRoom::fill(std::int32_t enough) {
  for (Role& role : roles_) {
    PodId rejected;
    std::erase_if(role.leftOut, [&](PodId pod) {
      if (total() >= enough) return false;
      if (rejected && api::interchangeable(cluster_.pod(pod), cluster_.pod(rejected))) return false;
      const NodeId node = place(pod);
      if (node) placed_[node].push_back(pod);
      rejected = node ? PodId() : pod;
      return !rejected;
    });
  }
  return total();
}

const GangRoom::Role* GangRoom::shortest() const {
  const auto most = std::max_element(roles_.begin(), roles_.end(),
                                     [](const Role& a, const Role& b) { return a.leftOut.size() < b.leftOut.size(); });
  return most != roles_.end() && !most->leftOut.empty() ? &*most : nullptr;
}

}  // namespace ksched::analysis
