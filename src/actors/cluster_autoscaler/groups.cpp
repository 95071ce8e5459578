#include "actors/cluster_autoscaler/groups.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "api/config_map.h"
#include "api/conventions.h"
#include "api/karpenter.h"
#include "api/node.h"
#include "api/quantity.h"
#include "api/selector.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/input_error.h"
#include "base/text.h"
#include "doc/parse.h"
#include "doc/tree.h"

namespace ksched::cluster_autoscaler {

namespace {

using Groups = std::map<Symbol, Group, ByText>;

Group& groupNamed(Groups& groups, std::string_view name) {
  Group& group = groups[Symbol(name)];
  group.stated.metadata.name = Symbol(name);
  return group;
}

std::int32_t sizeIn(std::string_view text) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(parseInteger(takeDigits(text)).value_or(0), 0, INT32_MAX));
}

void readYamlStatus(const doc::Tree& status, Groups& groups) {
  for (const doc::Tree& entry : status["nodeGroups"]) {
    Group& group = groupNamed(groups, entry["name"].text());
    group.stated.spec.maxSize = sizeIn(entry["health"]["maxSize"].text());
    group.stated.targetSize = sizeIn(entry["health"]["cloudProviderTarget"].text());
    group.stated.scaleUp = parseEnum<api::GroupActivity>(entry["scaleUp"]["status"].text());
    group.backoff = entry["scaleUp"]["backoffInfo"]["errorMessage"].text();
  }
}

// Before 1.30.
void readTextStatus(std::string_view status, Groups& groups) {
  Group* group = nullptr;
  for (std::string_view line : split(status, "\n")) {
    line = trimmed(line);
    const std::string_view rest = trimmed(line.substr(std::min(line.size(), line.find(':') + 1)));
    const auto after = [&](std::string_view word) { return sizeIn(split(rest, word).back()); };
    if (line.starts_with("Name:")) group = &groupNamed(groups, rest);
    if (group == nullptr) continue;
    if (line.starts_with("ScaleUp:"))
      group->stated.scaleUp = parseEnum<api::GroupActivity>(rest.substr(0, rest.find(' ')));
    if (!line.starts_with("Health:")) continue;
    group->stated.targetSize = after("cloudProviderTarget=");
    group->stated.spec.maxSize = after("maxSize=");
  }
}

void readStatus(const Cluster& cluster, Groups& groups, Warnings& warnings) {
  const Symbol* status = configText(cluster, api::kAutoscalerStatusMap, "status");
  if (status == nullptr) return;
  if (status->text().find("Cluster-wide:") != std::string_view::npos ||
      status->text().starts_with("Cluster-autoscaler status"))
    return readTextStatus(status->text(), groups);
  try {
    readYamlStatus(doc::parseOneText(status->text(), "data.status"), groups);
  } catch (const InputError& error) {
    warnings.push_back(
        {"BadObject", concat("ConfigMap ", api::kAutoscalerStatusMap, " is passed over: ", error.what())});
  }
}

std::optional<api::NodeGroup::Template> templateIn(const api::Labels& annotations, const Flags& flags) {
  const auto stated = [&](std::string_view name, std::string_view ofOpenShift = "", std::string_view unit = "") {
    const Symbol own = annotations.get(Symbol(concat("capacity.cluster-autoscaler.kubernetes.io/", name)));
    const Symbol other = annotations.get(Symbol(concat("machine.openshift.io/", ofOpenShift)));
    return !own.empty() || other.empty() ? own.str() : concat(other, unit);
  };
  api::NodeGroup::Template node{
      .labels = {{Symbol("kubernetes.io/os"), Symbol("linux")}, {Symbol("kubernetes.io/arch"), Symbol("amd64")}},
      .capacity = {{api::kPods, api::Quantity::ofUnits(110)}}};
  const std::string gpuType = stated("gpu-type");
  for (const auto& [name, text] :
       {std::pair(api::kCpu, stated("cpu", "vCPU")),
        {api::kMemory, stated("memory", "memoryMb", "Mi")},
        {api::kEphemeralStorage, stated("ephemeral-disk")},
        {api::kPods, stated("maxPods")},
        {Symbol(gpuType.empty() ? "nvidia.com/gpu" : gpuType), stated("gpu-count", "GPU")}}) {
    if (const std::optional<api::Quantity> amount = api::Quantity::parse(text); amount && !amount->isZero())
      node.capacity[name] = *amount;
  }
  const std::string labels = stated("labels");
  for (const std::string_view label : split(labels, ",")) {
    if (const auto parts = split(label, "="); parts.size() == 2) node.labels[Symbol(parts[0])] = Symbol(parts[1]);
  }
  const std::string taints = stated("taints");
  for (const std::string_view taint : split(taints, ",")) {
    const auto parts = split(taint, ":");
    if (parts.size() != 2) continue;
    const auto pair = split(parts[0], "=");
    node.taints.push_back({Symbol(pair[0]), pair.size() > 1 ? Symbol(pair[1]) : Symbol(),
                           parseEnum<api::TaintEffect>(parts[1]).value_or(api::TaintEffect::NoSchedule)});
  }
  node.labels.erase(flags.gpuLabel());
  return node.capacity.contains(api::kCpu) && node.capacity.contains(api::kMemory) ? std::optional(node) : std::nullopt;
}

template <class Machines>
void readMachines(const Cluster& cluster, const Flags& flags, Groups& groups) {
  for (const Machines* machines : cluster.all<Machines>()) {
    const Symbol most = machines->metadata.annotations->get(
        Symbol(concat(Machines::kKind.group(), "/cluster-api-autoscaler-node-group-max-size")));
    if (most.empty()) continue;
    Group& group = groupNamed(groups, concat(Machines::kKind.name, '/', toString(machines->key())));
    group.machines = machines;
    group.stated.spec = {.maxSize = sizeIn(most.text()), .node = templateIn(*machines->metadata.annotations, flags)};
    group.stated.targetSize = machines->replicas;
  }
}

// The name of a pool's machine or node, without what makes it unique.
std::string_view stemOf(std::string_view name) { return name.substr(0, name.rfind('-')); }

// By each provider's way of naming its groups.
bool belongsByName(const api::Node& node, std::string_view group) {
  constexpr std::size_t kUuid = 36, kScaleSetSuffix = 6;
  const auto label = [&](const char* key) { return node.labels().get(Symbol(key)).text(); };
  const auto annotation = [&](const char* key) { return node.metadata.annotations->get(Symbol(key)).text(); };
  const std::string_view name = node.metadata.name.text();
  if (group.starts_with("https://")) return group.ends_with(concat("/instanceGroups/", stemOf(name), "-grp"));
  if (group.starts_with("MachineDeployment/"))
    return group == concat("MachineDeployment/", annotation("cluster.x-k8s.io/cluster-namespace"), '/',
                           stemOf(annotation("cluster.x-k8s.io/owner-name")));
  if (group.starts_with("MachineSet/"))
    return group == concat("MachineSet/", stemOf(annotation("machine.openshift.io/machine")));
  if (group.starts_with("eksctl-"))
    return group.find(concat("-nodegroup-", label("alpha.eksctl.io/nodegroup-name"), "-NodeGroup-")) !=
           std::string_view::npos;
  if (group.starts_with("eks-") && group.size() > kUuid)
    return group.substr(0, group.size() - kUuid) == concat("eks-", label("eks.amazonaws.com/nodegroup"), '-');
  if (group.ends_with("-vmss")) return name.starts_with(group) && name.size() == group.size() + kScaleSetSuffix;
  const std::string_view ofKops = label("kops.k8s.io/instancegroup");
  return ofKops.empty() ? api::poolOf(node) == group : group.starts_with(concat(ofKops, '.'));
}

bool belongs(const api::Node& node, const Group& group) {
  if (const Symbol* added = node.metadata.annotations->find(kGroupAnnotation)) return *added == group.name();
  const api::Labels& selector = group.stated.spec.nodeSelector;
  return selector.empty() ? belongsByName(node, group.name().text()) : api::containsAll(node.labels(), selector);
}

}  // namespace

const Symbol* configText(const Cluster& cluster, std::string_view name, std::string_view key) {
  for (const auto* map : cluster.all<api::ConfigMap>()) {
    if (map->metadata.name == name) return map->data.find(Symbol(key));
  }
  return nullptr;
}

std::vector<Group> groupsOf(const Cluster& cluster, const Flags& flags, Warnings& warnings) {
  constexpr std::int32_t kUnknownMaximum = 1000;
  Groups groups;
  for (const std::string_view stated : flags.all("nodes")) {
    const auto parts = split(stated, ":");
    if (parts.size() >= 3)
      groupNamed(groups, stated.substr(parts[0].size() + parts[1].size() + 2)).stated.spec.maxSize = sizeIn(parts[1]);
  }
  readMachines<api::MachineDeployment>(cluster, flags, groups);
  readMachines<api::MachineSet>(cluster, flags, groups);
  readStatus(cluster, groups, warnings);
  const std::vector<const api::NodeGroup*> documents = cluster.all<api::NodeGroup>();
  // Documents that a run has written show nothing of the cloud.
  const bool guesses = groups.empty() && std::ranges::none_of(documents, [](const api::NodeGroup* one) {
                         return !one->origin.file.empty();
                       });
  for (const auto* node : guesses ? cluster.all<api::Node>() : std::vector<const api::Node*>()) {
    if (api::poolOf(*node).empty() || node->labels().contains(api::kNodePoolLabel)) continue;
    Group& group = groupNamed(groups, api::poolOf(*node).text());
    group.stated.spec.maxSize = kUnknownMaximum;
    group.sizesAreKnown = false;
  }
  for (const api::NodeGroup* document : documents) {
    api::NodeGroup& stated = groups[document->metadata.name].stated;
    const api::NodeGroup before = std::exchange(stated, *document);
    if (!stated.targetSize) stated.targetSize = before.targetSize;
    if (!stated.scaleUp) stated.scaleUp = before.scaleUp;
  }
  std::vector<Group> all;
  for (auto& entry : groups) all.push_back(std::move(entry.second));
  for (const auto* node : cluster.all<api::Node>()) {
    const auto group = std::ranges::find_if(all, [&](const Group& one) { return belongs(*node, one); });
    if (group != all.end()) group->members.push_back(cluster.nodeId(node->metadata.name));
  }
  if (guesses)
    warnings.push_back(
        {"NoNodeGroups",
         "the input does not show Cluster Autoscaler's groups, so each pool that has nodes is taken to have room; add "
         "the output of: kubectl -n kube-system get configmap cluster-autoscaler-status -o yaml"});
  return all;
}

}  // namespace ksched::cluster_autoscaler
