#include "api/node.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "evidence/change.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/features/node_declared_features.h"

namespace ksched::plugins {
namespace {

class FeatureUndeclared final : public Cause {
 public:
  FeatureUndeclared(const Cluster& cluster, Symbol feature)
      : Cause(Topic::Hardware), cluster_(cluster), feature_(feature) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("the kubelet lacks the feature ", feature_);
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("does", "do"), " not declare the kubelet feature ", feature_, ", which its spec uses");
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its need for the kubelet feature ", feature_, " leaves ", onlyNodes(cluster_, left));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const api::Node& node = cluster_.node(obstacle.node);
    out.push_back(
        {Action::GrowNode,
         concat("Make the kubelet of ", node.metadata.name, " declare ", feature_),
         {Otherwise{{edited(node, [&](api::Node& copy) { copy.status.declaredFeatures.edit().push_back(feature_); })}}},
         0.7,
         "That takes a kubelet with the feature's gate on, and a restart."});
  }

 private:
  const Cluster& cluster_;
  Symbol feature_;
};

}  // namespace

void DeclaredFeatureFilter::explain(NodeId node, const Occupancy& /*occupancy*/, Evidence& out) const {
  for (const Symbol feature : needed_) {
    if (!declares(cycle_.cluster.node(node), feature))
      out.add<FeatureUndeclared>({feature}, {}, cycle_.cluster, feature);
  }
}

}  // namespace ksched::plugins
