#include "actors/cluster_autoscaler/flags.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/node_groups.h"
#include "api/quantity.h"
#include "api/workloads.h"
#include "base/lists.h"

namespace ksched::cluster_autoscaler {

Flags::Flags(const Cluster& cluster) {
  for (const auto* deployment : cluster.all<api::Deployment>()) {
    const Symbol* lines = deployment->metadata.annotations->find(api::kAutoscalerFlagsAnnotation);
    if (lines == nullptr || deployment->spec.replicas == 0 || std::exchange(shown_, true)) continue;
    for (const std::string_view line : split(lines->text(), "\n")) {
      const std::size_t equals = line.find('=');
      // A variable or a shell fills it in.
      if (line.find('$') != std::string_view::npos) {
        unknown_.push_back(line);
      } else if (equals != std::string_view::npos) {
        given_.emplace_back(line.substr(0, equals), line.substr(equals + 1));
      }
    }
  }
  cloud_ = text("cloud-provider");
  for (std::size_t i = 0; i < cluster.nodeCount() && cloud_.empty(); ++i) {
    const std::string_view id = cluster.node(cluster.nodeOrder()[i]).spec.providerID.text();
    cloud_ = id.substr(0, id.find(':'));
  }
}

std::vector<std::string_view> Flags::all(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [flag, value] : given_) {
    if (flag == name) values.push_back(value);
  }
  return values;
}

std::string_view Flags::text(std::string_view name, std::string_view otherwise) const {
  const std::vector<std::string_view> values = all(name);
  return values.empty() ? otherwise : values.back();
}

double Flags::number(std::string_view name, double otherwise) const {
  const std::optional<api::Quantity> value = api::Quantity::parse(text(name));
  return value ? std::clamp<double>(static_cast<double>(value->nanos()) / 1e9, INT32_MIN, INT32_MAX) : otherwise;
}

std::int64_t Flags::priorityCutoff() const {
  return static_cast<std::int64_t>(number("expendable-pods-priority-cutoff", -10));
}

Symbol Flags::gpuLabel() const {
  if (cloud_ == "aws") return Symbol("k8s.amazonaws.com/accelerator");
  if (cloud_ == "gce") return Symbol("cloud.google.com/gke-accelerator");
  return Symbol(cloud_ == "azure" ? "kubernetes.azure.com/accelerator" : "cluster-api/accelerator");
}

bool Flags::isStartupTaint(Symbol key) const {
  const auto starts = [key](std::string_view prefix) { return key.text().starts_with(prefix); };
  return contains(all("startup-taint"), key.text()) || contains(all("ignore-taint"), key.text()) ||
         std::ranges::any_of(all("startup-taint-prefix"), starts) ||
         starts("startup-taint.cluster-autoscaler.kubernetes.io/") ||
         starts("ignore-taint.cluster-autoscaler.kubernetes.io/");
}

void Flags::warnOfWhatIsLeftOut(Warnings& warnings) const {
  const auto leftOut = [&](std::string_view what) {
    warnings.push_back({"NotModelled", concat("Cluster Autoscaler's answers leave out ", what)});
  };
  for (const std::string_view name :
       {"enforce-node-group-min-size", "salvo-scale-up", "fastpath-binpacking-enabled", "enable-proactive-scaleup",
        "enable-csi-node-aware-scheduling", "enable-provisioning-requests", "node-autoprovisioning-enabled",
        "capacity-buffer-controller-enabled", "capacity-quotas-enabled"}) {
    if (isOn(name)) leftOut(concat("--", name));
  }
  if (!text("scheduler-config-file").empty()) leftOut("--scheduler-config-file");
  for (const std::string_view expander : split(text("expander"), ",")) {
    if (!contains(std::array{"", "least-waste", "most-pods", "least-nodes", "priority", "random"}, expander))
      leftOut(concat("the expander ", expander));
  }
  for (const std::string_view flag : unknown_) leftOut(concat("--", flag, ", whose value the snapshot does not show"));
}

}  // namespace ksched::cluster_autoscaler
