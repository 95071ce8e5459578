#include "base/phrases.h"
#include "evidence/evidence.h"
#include "framework/cycle.h"
#include "plugins/gates/scheduling_gates.h"

namespace ksched::plugins {
namespace {

class GatesClosed final : public Cause {
 public:
  explicit GatesClosed(const api::Pod& pod) : Cause(Topic::Other), pod_(pod) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::vector<std::string> names;
    for (const api::SchedulingGate& gate : pod_.spec.schedulingGates) names.push_back(gate.name.str());
    return concat(names.size() == 1 ? "scheduling gate " : "scheduling gates ", someOf(names));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("it has the ", label(stopped.obstacles), ", and no node is tried until a controller removes ",
                  pod_.spec.schedulingGates.size() == 1 ? "it" : "them");
  }

  // Gates are lifted on the pod itself, whatever owns it.
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    out.push_back({.action = "lift-gates",
                   .summary = concat("Remove the ", onNode(obstacle), " from Pod ", toString(pod_.key())),
                   .edits = {edited(pod_, [](api::Pod& copy) { copy.spec.schedulingGates = {}; })},
                   .commands = {{"-n", pod_.metadata.ns.str(), "patch", concat("pod/", pod_.metadata.name),
                                 "--type=json", "-p", R"([{"op":"remove","path":"/spec/schedulingGates"}])"}},
                   .caution = "That skips whatever the gate's controller is waiting for."});
  }

 private:
  const api::Pod& pod_;
};

}  // namespace

void SchedulingGates::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  out.add<GatesClosed>({}, {}, context.cluster.pod(pod));
}

}  // namespace ksched::plugins
