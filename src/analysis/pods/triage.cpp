#include "analysis/pods/triage.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/causes/needs.h"
#include "analysis/gangs/volcano_groups.h"
#include "api/gang_membership.h"
#include "api/volcano.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "scheduler/loop/entries.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kMostGroups = 25;
// Above this, trying the whole queue on every core is quicker than trying the chosen pods on one.
constexpr std::size_t kMostPodsOneByOne = 200;

outcome::Outcome outcomesAlone(const scheduler::Scheduler& scheduler, Cluster& cluster,
                               const std::vector<PodId>& pods) {
  outcome::Outcome all;
  if (pods.size() > kMostPodsOneByOne) {
    IdSet<PodId> chosen;
    for (const PodId pod : pods) chosen.insert(pod);
    all = scheduleEach(scheduler, cluster, outcome::Detail::Brief);
    std::erase_if(all.pods, [&](const outcome::PodOutcome& pod) { return !chosen.contains(cluster.podId(pod.key)); });
    return all;
  }
  scheduler::WarningSet warnings;
  for (const PodId pod : pods) {
    const Transaction transaction(cluster);
    scheduler::Attempt attempt = attemptAlone(scheduler, cluster, pod, outcome::Detail::Brief);
    if (attempt.decision.cycle) warnings.add(attempt.decision.cycle->warnings);
    all.pods.push_back(std::move(attempt.outcome));
  }
  all.warnings = warnings.list();
  return all;
}

struct PodsAlike {
  std::size_t first = 0;  // an index of the outcomes
  std::size_t count = 0;
  bool fits = false;
};

// A message may hold the pod's own name, which is no difference of cause.
std::string withoutName(const std::string& message, Symbol name) { return join(split(message, name.text()), ""); }

// Pods without a controller are alike if they ask for the same.
std::vector<PodsAlike> groupAlike(const Cluster& cluster, const std::vector<outcome::PodOutcome>& outcomes) {
  std::vector<PodsAlike> groups;
  std::map<std::tuple<std::string, outcome::Result, std::string>, std::size_t> places;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const outcome::PodOutcome& pod = outcomes[i];
    const PodId id = cluster.podId(pod.key);
    const Owner owner = ownerOf(cluster, cluster.pod(id));
    // The members of one of Volcano's groups have one cause, whatever their messages.
    const Symbol gang = cluster.pod(id).spec.schedulerName == api::kVolcanoScheduler
                            ? api::gangName(cluster.pod(id), api::Dialect::Volcano)
                            : Symbol();
    const std::string message = gang.empty() ? pod.message : std::string();
    const std::string workload =
        !gang.empty()   ? concat(pod.key.ns, '/', gang)
        : owner.isPod() ? concat(pod.key.ns, ' ', cluster.pod(id).schedulerName(), ' ', needsOf(cluster, id))
                        : toString(owner);
    // Equal messages are matched first, because a short name such as "node" also occurs in them by chance.
    const auto [same, isNewMessage] = places.try_emplace({workload, pod.result, message}, groups.size());
    if (isNewMessage) {
      same->second =
          places.try_emplace({workload, pod.result, withoutName(message, pod.key.name)}, groups.size()).first->second;
    }
    if (same->second == groups.size()) groups.push_back({i, 0, pod.result == outcome::Result::Scheduled});
    ++groups[same->second].count;
  }
  std::stable_sort(groups.begin(), groups.end(), [](const PodsAlike& a, const PodsAlike& b) {
    return a.fits != b.fits ? b.fits : a.count > b.count;
  });
  return groups;
}

}  // namespace

Triage triage(const scheduler::Scheduler& scheduler, Cluster& cluster, const std::vector<PodId>& pods) {
  outcome::Outcome alone = outcomesAlone(scheduler, cluster, pods);
  answerForVolcano(scheduler, cluster, alone);
  Triage out{.pods = std::move(alone.pods), .warnings = std::move(alone.warnings)};
  for (const PodsAlike& alike : groupAlike(cluster, out.pods)) {
    if (out.groups.size() == kMostGroups) {
      ++out.groupsLeftOut;
      out.podsLeftOut += alike.count;
      continue;
    }
    const PodId first = cluster.podId(out.pods[alike.first].key);
    const Owner owner = ownerOf(cluster, cluster.pod(first));
    std::string workload = concat(toString(owner), owner.isPod() && alike.count > 1 ? ", ..." : "");
    out.groups.push_back({std::move(workload), alike.count, alike.first});
  }
  return out;
}

}  // namespace ksched::analysis
