#include <string>
#include <string_view>
#include <vector>

#include "api/conventions.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "framework/cycle.h"
#include "plugins/gates/scheduling_gates.h"

namespace ksched::plugins {
namespace {

// The controller that will lift one of the pod's gates; empty if we know none.
std::string_view keeperOfGates(const api::Pod& pod) {
  for (const api::SchedulingGate& gate : pod.spec.schedulingGates) {
    if (const std::string_view owner = api::ownerOfGate(gate.name); !owner.empty()) return owner;
  }
  return "";
}

class GatesClosed final : public Cause {
 public:
  GatesClosed(const Cluster& cluster, const api::Pod& pod) : Cause(Topic::Other), cluster_(cluster), pod_(pod) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::vector<std::string> names;
    for (const api::SchedulingGate& gate : pod_.spec.schedulingGates) names.push_back(gate.name.str());
    return concat(names.size() == 1 ? "scheduling gate " : "scheduling gates ", someOf(names));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("it has the ", label(stopped.obstacles), ", and no node is tried until ",
                  keeperOfGates(pod_).empty() ? "a controller" : keeperOfGates(pod_), " removes ",
                  pod_.spec.schedulingGates.size() == 1 ? "it" : "them");
  }

  // Gates are lifted on the pod itself, whatever owns it, unless the pod is yet to be made.
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    std::vector<PodId> pods = podsOf(cluster_, ownerOf(cluster_, pod_));
    std::erase_if(pods, [&](PodId id) { return cluster_.pod(id).spec.schedulingGates != pod_.spec.schedulingGates; });
    const bool inTemplate = !pod_.stored && pod_.metadata.controller() != nullptr;
    const std::string whose = pods.size() == 1 ? describe(pod_) : counted(pods.size(), "pod");
    proposeLiftingGates(cluster_, pods, concat("Remove the ", onNode(obstacle), inTemplate ? "" : " from " + whose),
                        out);
  }

 private:
  const Cluster& cluster_;
  const api::Pod& pod_;
};

}  // namespace

void SchedulingGates::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  out.add<GatesClosed>({}, {}, context.cluster, context.cluster.pod(pod));
}

void proposeLiftingGates(const Cluster& cluster, const std::vector<PodId>& pods, std::string summary, Proposals& out) {
  const auto isKept = [&](PodId pod) { return !keeperOfGates(cluster.pod(pod)).empty(); };
  if (pods.empty() || std::ranges::any_of(pods, isKept)) return;
  out.push_back({Action::LiftGates, std::move(summary),
                 changingPods(cluster, pods, {Op::remove("spec/schedulingGates")}), 0.5,
                 "That skips whatever the gate is waiting for."});
}

}  // namespace ksched::plugins
