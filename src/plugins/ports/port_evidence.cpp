#include <cstdint>
#include <string>
#include <vector>

#include "api/container.h"
#include "api/host_port.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/ports/node_ports.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

class PortTaken final : public Cause {
 public:
  PortTaken(const Cycle& cycle, api::HostPort port) : Cause(Topic::Port), cycle_(cycle), port_(port) {}

  std::string label(Obstacles obstacles) const override {
    return obstacles.size() == 1 ? onNode(obstacles[0]) : name() + " is taken";
  }
  std::string onNode(const Obstacle& obstacle) const override {
    return concat(name(), " is held by ", holder(obstacle));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("has", "all have"), " its ", name(), " taken, by ",
                  stopped.obstacles.size() == 1 ? "" : "pods such as ", holder(stopped.obstacles[0]));
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its ", name(), " leaves ", onlyNodes(cycle_.cluster, left));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (cycle_.pod.spec.hostNetwork)
      out.sentences.emplace_back("With hostNetwork, every containerPort is a host port.");
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    proposeVacating(cycle_, holders(obstacle.node), 0.5, out);
    const bool hostNetwork = cycle_.pod.spec.hostNetwork;
    Ops ops;
    release(*cycle_.pod.spec.containers, "spec/containers", ops);
    release(*cycle_.pod.spec.initContainers, "spec/initContainers", ops);
    if (hostNetwork) ops.push_back(Op::set("spec/hostNetwork", false));
    out.push_back({Action::DropPort,
                   hostNetwork ? "Turn hostNetwork off" : "Drop " + name(),
                   {editing(cycle_.cluster, cycle_.podId, ops)},
                   0.9,
                   "Clients then need a Service to reach it."});
  }

 private:
  std::string name() const { return describe(port_); }

  std::vector<PodId> holders(NodeId node) const {
    std::vector<PodId> pods = holdersOn(cycle_, node);
    std::erase_if(pods, [&](PodId pod) { return !portsConflict({port_}, cycle_.cluster.footprint(pod).ports); });
    return pods;
  }
  std::string holder(const Obstacle& obstacle) const {
    return holderName(cycle_.cluster.pod(holders(obstacle.node).at(0)));
  }

  void release(const std::vector<api::Container>& containers, const Path& list, Ops& ops) const {
    for (const api::Container& container : containers) {
      for (std::size_t i = 0; i < container.ports.size(); ++i) {
        const api::HostPort own = api::hostPortOf(container.ports[i]);
        if (own.port == 0 || (own != port_ && !cycle_.pod.spec.hostNetwork)) continue;
        ops.push_back(Op::remove(list / Path::Named{container.name} / "ports" / i / "hostPort"));
      }
    }
  }

  const Cycle& cycle_;
  api::HostPort port_;
};

}  // namespace

void PortFilter::explain(NodeId /*node*/, const Occupancy& occupancy, Evidence& out) const {
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    if (!portsConflict({wanted_[i]}, occupancy.ports)) continue;
    out.add<PortTaken>({.item = i}, {.shortfall = 0.7, .evictable = true}, cycle_, wanted_[i]);
  }
}

}  // namespace ksched::plugins
