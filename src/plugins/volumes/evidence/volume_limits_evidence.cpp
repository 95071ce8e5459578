#include <algorithm>

#include "evidence/wording.h"
#include "plugins/vacating/vacating.h"
#include "plugins/volumes/volume_limits.h"

namespace ksched::plugins {
namespace {

bool hasClaimOrDisk(const api::Pod& pod) {
  return std::any_of(pod.spec.volumes.begin(), pod.spec.volumes.end(), [&](const api::Volume& volume) {
    return volume.disk.isSet() || !api::claimNameOf(pod, volume).empty();
  });
}

// `amount` is how many volumes the node would have too many.
class AttachLimitReached final : public Cause {
 public:
  AttachLimitReached(const Cycle& cycle, const VolumeLimitFilter& filter, Symbol driver)
      : Cause(Topic::Storage), cycle_(cycle), filter_(filter), driver_(driver) {}

  std::string label(Obstacles /*obstacles*/) const override { return "at the attach limit for " + volumes(); }
  std::string onNode(const Obstacle& obstacle) const override {
    const VolumeLimitFilter::Finding found = filter_.inspect(obstacle.node, cycle_.cluster.occupancy(obstacle.node));
    if (found.problem == VolumeLimitFilter::Finding::Problem::None) return label({}) + ", with its nominated pods";
    return concat(found.attached, " of at most ", found.limit, ' ', volumes(), " attached; needs ", found.added,
                  " more");
  }
  std::string stops(const Stopped& stopped) const override { return stopped.nodes("is ", "are ") + label({}); }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("the attach limit for ", volumes(), " leaves ", onlyNodes(cycle_.cluster, left));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    std::vector<PodId> pods = holdersOn(cycle_, obstacle.node);
    std::erase_if(pods, [&](PodId id) {
      return !canLeave(cycle_, cycle_.cluster.pod(id)) || !hasClaimOrDisk(cycle_.cluster.pod(id));
    });
    constexpr std::size_t kStartsTried = 3;
    const auto needed = static_cast<std::size_t>(obstacle.amount);
    for (std::size_t first = 0; first < kStartsTried && first + needed <= pods.size(); ++first) {
      const std::span<const PodId> some = std::span(pods).subspan(first, needed);
      proposeVacating(cycle_, {some.begin(), some.end()}, 0.5, out);
    }
  }

 private:
  std::string volumes() const { return concat(driver_, " volumes"); }

  const Cycle& cycle_;
  const VolumeLimitFilter& filter_;
  Symbol driver_;
};

}  // namespace

void VolumeLimitFilter::explain(NodeId node, const Occupancy& occupancy, Evidence& out) const {
  const Finding found = inspect(node, occupancy);
  if (found.problem == Finding::Problem::DriverMissing) {
    out.fact(concat("CSI driver ", found.driver, " is not installed"), Topic::Hardware);
  } else if (found.problem == Finding::Problem::OverLimit) {
    out.add<AttachLimitReached>({found.driver},
                                {.shortfall = 0.4,
                                 .amount = found.attached + found.added - found.limit,
                                 .evictable = found.added <= found.limit},
                                cycle_, *this, found.driver);
  }
}

}  // namespace ksched::plugins
