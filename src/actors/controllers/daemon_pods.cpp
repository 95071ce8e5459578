#include "actors/controllers/daemon_pods.h"

#include <algorithm>

#include "api/taint.h"
#include "api/well_known.h"
#include "base/text.h"

namespace ksched::controllers {

void addDaemonTolerations(api::PodSpec& spec) {
  const auto tolerate = [&](std::string_view condition, api::TaintEffect effect) {
    const api::Toleration wanted{
        Symbol(concat("node.kubernetes.io/", condition)), api::TolerationOperator::Exists, {}, effect};
    std::erase_if(spec.tolerations.edit(), [&](const api::Toleration& one) {
      return one.key == wanted.key && one.op == wanted.op && one.effect == effect;
    });
    spec.tolerations.edit().push_back(wanted);
  };
  for (const std::string_view condition : {"not-ready", "unreachable"})
    tolerate(condition, api::TaintEffect::NoExecute);
  for (const std::string_view condition : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
    tolerate(condition, api::TaintEffect::NoSchedule);
  }
  if (spec.hostNetwork) tolerate("network-unavailable", api::TaintEffect::NoSchedule);
}

Symbol daemonNodeOf(const api::Pod& pod) {
  const std::optional<api::NodeSelector>& required = pod.spec.affinity->nodeAffinity.required;
  if (pod.hasNode() || !required) return pod.spec.nodeName;
  for (const api::NodeSelectorTerm& term : required->nodeSelectorTerms) {
    for (const api::Requirement& field : term.matchFields) {
      if (field.key == api::kNodeNameField && field.op == api::SelectorOperator::In && field.values.size() == 1) {
        return field.values.front();
      }
    }
  }
  return {};
}

void pinToNode(api::Pod& pod, Symbol node) {
  const api::NodeSelectorTerm term{.matchFields = {{api::kNodeNameField, api::SelectorOperator::In, {node}}}};
  pod.spec.affinity.edit().nodeAffinity.required = api::NodeSelector{{term}};
}

bool daemonRunsOn(const api::PodSpec& spec, const api::Node& node, bool alreadyThere, const release::Release& release) {
  if (!spec.nodeName.empty() && spec.nodeName != node.metadata.name) return false;
  return api::allowsNode(spec, node.metadata.name, node.labels()) &&
         std::ranges::all_of(*node.spec.taints, [&](const api::Taint& taint) {
           const bool matters = alreadyThere ? taint.effect == api::TaintEffect::NoExecute : taint.blocksScheduling();
           return !matters || api::tolerates(*spec.tolerations, taint, release);
         });
}

}  // namespace ksched::controllers
