#include "framework/wording.h"
#include "plugins/node_declared_features.h"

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

 private:
  const Cluster& cluster_;
  Symbol feature_;
};

}  // namespace

void DeclaredFeatureFilter::explain(NodeId node, const Load& /*load*/, Evidence& out) const {
  for (const Symbol feature : needed_) {
    if (!declares(cycle_.cluster.node(node), feature))
      out.add<FeatureUndeclared>({feature}, {}, cycle_.cluster, feature);
  }
}

}  // namespace ksched::plugins
