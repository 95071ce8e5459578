#include "scheduler/gangs/turn.h"

#include <utility>

#include "release/behaviour.h"
#include "scheduler/gangs/group_cycle.h"

namespace ksched::scheduler {
namespace {

PodId podPutNext(Loop& loop, const Profile& profile) {
  for (const auto& plugin : profile.plugins) {
    Effects effects;
    const PodId next = plugin->nextPod(loop.context(profile), effects);
    if (!effects.edits.empty()) loop.apply(std::move(effects));
    if (next) return next;
  }
  return {};
}

}  // namespace

std::size_t takeTurn(Loop& loop, PodId pod) {
  const Cluster& cluster = loop.cluster();
  if (cluster.release().has(release::Behaviour::PodGroupCycle)) {
    if (const Gang* gang = gangOf(cluster, cluster.pod(pod), api::Dialect::Native))
      return runGroupCycle(loop, *gang, pod);
  }
  const Profile& profile = *loop.record(pod).profile;
  std::size_t pods = 0;
  for (PodId next = pod; next; next = podPutNext(loop, profile)) {
    if (!loop.isQueued(next)) continue;
    loop.attempt(next);
    ++pods;
  }
  return pods;
}

}  // namespace ksched::scheduler
