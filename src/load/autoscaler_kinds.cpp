
#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "api/karpenter.h"
#include "api/node.h"
#include "api/node_groups.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/reader.h"
#include "doc/tree.h"
#include "doc/writer.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "load/decoder.h"
#include "load/ec2_types.h"
#include "load/fields.h"
#include "load/kind_of.h"
#include "load/kinds.h"
#include "load/read_object.h"

namespace ksched::load {

namespace {

void noteKarpenterSettings(doc::Reader& in, api::Object& pod) {
  static const Symbol kName("app.kubernetes.io/name");
  constexpr std::array<std::string_view, 4> kKnown{"PREFERENCE_POLICY", "MIN_VALUES_POLICY",
                                                   "VM_MEMORY_OVERHEAD_PERCENT", "IGNORE_DRA_REQUESTS"};
  if (pod.labels().get(kName) != "karpenter") return;
  peekItems(in, {"spec", "containers"}, [&] {
    peekItems(in, {"env"}, [&] {
      const std::string_view name = peekString(in, "name");
      if (contains(kKnown, name))
        pod.metadata.annotations.edit()[Symbol(concat(api::kKarpenterSettingPrefix, name))] =
            Symbol(peekString(in, "value"));
    });
  });
}

constexpr std::string_view kAutoscalerFlags =
    "cloud-provider nodes expander force-ds startup-taint ignore-taint startup-taint-prefix status-taint "
    "scale-from-unschedulable ok-total-unready-count max-total-unready-percentage expendable-pods-priority-cutoff "
    "new-pod-scale-up-delay max-nodes-total max-nodes-per-scaleup cores-total memory-total gpu-total "
    "scaleup-simulation-for-skipped-node-groups-enabled balance-similar-node-groups balancing-ignore-label "
    "balancing-label "
    "enforce-node-group-min-size scheduler-config-file salvo-scale-up fastpath-binpacking-enabled "
    "enable-proactive-scaleup "
    "enable-csi-node-aware-scheduling enable-provisioning-requests node-autoprovisioning-enabled "
    "capacity-buffer-controller-enabled capacity-quotas-enabled";

// Of --a=b, --a b and --a. Other flags may hold credentials.
std::string knownFlags(const std::vector<std::string>& words) {
  const std::vector<std::string_view> known = split(kAutoscalerFlags, " ");
  std::string lines = "\n";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("--")) continue;
    const std::string_view flag = std::string_view(words[i]).substr(2);
    const std::string_view name = flag.substr(0, flag.find('='));
    const bool valueFollows = i + 1 < words.size() && (!words[i + 1].starts_with('-') || parseInteger(words[i + 1]));
    if (contains(known, name))
      lines += name.size() < flag.size() ? concat(flag, '\n')
                                         : concat(name, '=', valueFollows ? words[i + 1] : "true", '\n');
  }
  return lines;
}

// An argument that is no flag may be the line of `sh -c`.
void addWords(std::string_view argument, std::vector<std::string>& words) {
  if (argument.starts_with('-')) return words.push_back(std::string(argument));
  while (!(argument = trimmed(argument, " \t\r\n\\")).empty()) {
    const std::string_view word = argument.substr(0, argument.find_first_of(kWhiteSpace));
    std::erase_if(words.emplace_back(word),
                  [](char letter) { return letter == '"' || letter == '\'' || letter == ';'; });
    argument.remove_prefix(word.size());
  }
}

void noteAutoscalerFlags(doc::Reader& in, api::Object& deployment) {
  peekItems(in, {"spec", "template", "spec", "containers"}, [&] {
    if (peekString(in, "image").find("cluster-autoscaler") == std::string_view::npos) return;
    std::vector<std::string> words;
    for (const std::string_view list : {"command", "args"}) {
      peekItems(in, {list}, [&] {
        if (in.type() == doc::Type::String) addWords(in.string(), words);
      });
    }
    // A saved snapshot has the note and no command.
    if (!words.empty())
      deployment.metadata.annotations.edit()[api::kAutoscalerFlagsAnnotation] = Symbol(knownFlags(words));
  });
}

void readTypeLabels(Decoder& from, api::InstanceType& type) {
  if (from.in.isNull()) return;
  from.in.fields([&](std::string_view key) {
    std::vector<Symbol>& values = type.labels[Symbol(key)];
    const auto readOne = [&] { values.emplace_back(from.in.stringOrNumber()); };
    from.in.type() == doc::Type::Array ? from.in.items(readOne) : readOne();
  });
}

doc::Tree typeLabelsTree(const api::InstanceType& type) {
  doc::TreeWriter out;
  out.object([&] {
    for (const auto& [key, values] : type.labels) out.field(key.text(), values);
  });
  return out.take();
}

void readPrice(Decoder& from, api::Offering& offering) {
  if (!from.in.isNull()) offering.price = from.in.real();
}

doc::Tree priceTree(const api::Offering& offering) {
  doc::TreeWriter out;
  offering.price ? out.value(*offering.price) : out.null();
  return out.take();
}

}  // namespace

Fields<api::PoolRequirement> fieldsOf(Of<api::PoolRequirement>) {
  using T = api::PoolRequirement;
  return Fields<T>{
      {"key", &T::key}, Field<T>("operator", &T::op).required(), {"values", &T::values}, {"minValues", &T::minValues}}
      .afterRead([](Decoder& from, T& one) {
        if (one.op >= api::PoolOperator::Gt && (one.values.size() != 1 || !parseInteger(one.values[0].text())))
          from.in.fail(concat(nameOf(one.op), " takes one whole number"));
      });
}

Fields<api::NodeClaimSpec> fieldsOf(Of<api::NodeClaimSpec>) {
  using T = api::NodeClaimSpec;
  return {{"requirements", &T::requirements},   {"taints", &T::taints},
          {"startupTaints", &T::startupTaints}, {"nodeClassRef.group", &T::classGroup},
          {"nodeClassRef.kind", &T::classKind}, {"nodeClassRef.name", &T::className}};
}

Fields<api::NodePool> fieldsOf(Of<api::NodePool>) {
  using T = api::NodePool;
  return {{"spec.template.metadata.labels", &T::nodeLabels},
          {"spec.template.spec", &T::node},
          {"spec.limits", &T::limits},
          {"spec.weight", &T::weight},
          {"spec.replicas", &T::replicas},
          {"status.conditions", &T::conditions}};
}

Fields<api::NodeClaim> fieldsOf(Of<api::NodeClaim>) {
  using T = api::NodeClaim;
  return {{"spec", &T::spec},
          {"status.providerID", &T::providerID},
          {"status.capacity", &T::capacity},
          {"status.allocatable", &T::allocatable},
          {"status.conditions", &T::conditions}};
}

Fields<api::Ec2NodeClass::Volume> fieldsOf(Of<api::Ec2NodeClass::Volume>) {
  return {{"volumeSize", &api::Ec2NodeClass::Volume::size}};
}

Fields<api::Ec2NodeClass::Disk> fieldsOf(Of<api::Ec2NodeClass::Disk>) {
  using T = api::Ec2NodeClass::Disk;
  return {{"deviceName", &T::deviceName}, {"rootVolume", &T::rootVolume}, {"ebs", &T::ebs}};
}

Fields<api::Ec2NodeClass::Image> fieldsOf(Of<api::Ec2NodeClass::Image>) {
  return {{"alias", &api::Ec2NodeClass::Image::alias}};
}

Fields<api::Ec2NodeClass::Subnet> fieldsOf(Of<api::Ec2NodeClass::Subnet>) {
  using T = api::Ec2NodeClass::Subnet;
  return {{"zone", &T::zone}, {"zoneID", &T::zoneID}};
}

Fields<api::Ec2NodeClass> fieldsOf(Of<api::Ec2NodeClass>) {
  using T = api::Ec2NodeClass;
  return {{"spec.amiFamily", &T::amiFamily},
          {"spec.amiSelectorTerms", &T::amiSelectorTerms},
          {"spec.blockDeviceMappings", &T::blockDeviceMappings},
          {"spec.instanceStorePolicy", &T::instanceStorePolicy},
          {"spec.placementGroupSelector.name", &T::placementGroup},
          Field<T>("spec.placementGroupSelector.id", &T::placementGroup).alias(),
          {"spec.kubelet.maxPods", &T::maxPods},
          {"spec.kubelet.podsPerCore", &T::podsPerCore},
          {"spec.kubelet.kubeReserved", &T::kubeReserved},
          {"spec.kubelet.systemReserved", &T::systemReserved},
          {"spec.kubelet.evictionHard", &T::evictionHard},
          {"status.subnets", &T::subnets},
          {"status.conditions", &T::conditions}};
}

Fields<api::NodeOverlay> fieldsOf(Of<api::NodeOverlay>) { return {}; }
Fields<api::Provisioner> fieldsOf(Of<api::Provisioner>) { return {}; }

Fields<api::Offering> fieldsOf(Of<api::Offering>) {
  using T = api::Offering;
  return {Field<T>("zone", &T::zone).required(),
          {"zoneID", &T::zoneID},
          Field<T>("capacityType", &T::capacityType).required(),
          {"price", readPrice, priceTree},
          {"available", &T::available}};
}

Fields<api::InstanceType> fieldsOf(Of<api::InstanceType>) {
  using T = api::InstanceType;
  return Fields<T>{Field<T>("name", &T::name).required(),
                   {"labels", readTypeLabels, typeLabelsTree},
                   Field<T>("capacity", &T::capacity).required(),
                   {"overhead", &T::overhead},
                   {"offerings", &T::offerings}}
      .strict();
}

Fields<api::Ec2Type> fieldsOf(Of<api::Ec2Type>) {
  using T = api::Ec2Type;
  return Fields<T>{{"name", &T::name},           {"labels", &T::labels},
                   {"cpus", &T::cpus},           {"memoryMiB", &T::memoryMiB},
                   {"addresses", &T::addresses}, {"localDiskGB", &T::localDiskGB},
                   {"devices", &T::devices},     {"capacityTypes", &T::capacityTypes}}
      .afterRead([](Decoder& from, T& type) {
        requireWithin(from, "cpus", type.cpus, 0);
        requireWithin(from, "memoryMiB", type.memoryMiB, 0);
      });
}

Fields<api::InstanceTypes> fieldsOf(Of<api::InstanceTypes>) {
  using T = api::InstanceTypes;
  return {{"nodeClass", &T::nodeClass}, {"instanceTypes", &T::instanceTypes}, {"ec2", &T::ec2}};
}

Fields<api::NodeGroup::Template> fieldsOf(Of<api::NodeGroup::Template>) {
  using T = api::NodeGroup::Template;
  return {{"labels", &T::labels}, {"taints", &T::taints}, {"capacity", &T::capacity}, {"allocatable", &T::allocatable}};
}

Fields<api::NodeGroup::Spec> fieldsOf(Of<api::NodeGroup::Spec>) {
  using T = api::NodeGroup::Spec;
  return Fields<T>{{"minSize", &T::minSize},
                   Field<T>("maxSize", &T::maxSize).always().required(),
                   {"nodeSelector", &T::nodeSelector},
                   {"template", &T::node}}
      .strict();
}

Fields<api::NodeGroup> fieldsOf(Of<api::NodeGroup>) {
  using T = api::NodeGroup;
  return {{"spec", &T::spec}, {"status.targetSize", &T::targetSize}, {"status.scaleUp", &T::scaleUp}};
}

Fields<api::MachineDeployment> fieldsOf(Of<api::MachineDeployment>) {
  return {{"spec.replicas", &api::MachineDeployment::replicas}};
}
Fields<api::MachineSet> fieldsOf(Of<api::MachineSet>) { return {{"spec.replicas", &api::MachineSet::replicas}}; }

Kinds autoscalerKinds() {
  constexpr IfMalformed kWarn = IfMalformed::Warn;
  constexpr std::string_view kKarpenterWords =
      "karpenter sh k8s aws nodepool ec2nodeclass EC2NodeClass capacity type spot on demand reserved registered "
      "initialized unregistered do not disrupt "
      "instance category generation family size cpu memory hypervisor manufacturer local nvme gpu name count zone id "
      "topology ebs csi com "
      "Launched Registered Initialized Ready bottlerocket Bottlerocket windows RAID0 dev xvda xvdb available nodefs "
      "nodes "
      "PREFERENCE POLICY MIN VALUES VM MEMORY OVERHEAD PERCENT IGNORE DRA REQUESTS Ignore BestEffort";
  static const std::string kGroupWords =
      concat(kAutoscalerFlags,
             " cluster autoscaler status priority priorities nodeGroups name health cloudProviderTarget minSize "
             "maxSize scaleUp NoActivity InProgress Backoff "
             "Name Health ScaleUp NodeGroups NodeGroup eks eksctl nodegroup instanceGroups grp aks vmss kops "
             "instancegroup MachineDeployment MachineSet "
             "least waste most pods random aws gce azure ToBeDeletedByClusterAutoscaler "
             "DeletionCandidateOfClusterAutoscaler daemonset accelerator Cluster wide backoffInfo errorMessage");
  const auto isKarpenters = [](const api::Object& object) {
    return api::as<api::Node>(&object) != nullptr && object.labels().contains(api::kNodePoolLabel);
  };
  return {
      kindOf<api::NodePool>(
          {.versions = {"v1", "v1beta1"},
           .ifMalformed = kWarn,
           .notes = {{&api::Pod::kKind, noteKarpenterSettings}},
           .words = kKarpenterWords,
           .gap = {.use = "which say whether Karpenter adds a node", .shownBy = isKarpenters, .onlyIfUnplaced = true}}),
      kindOf<api::NodeClaim>({.versions = {"v1", "v1beta1"}, .ifMalformed = kWarn}),
      kindOf<api::Ec2NodeClass>({.shortNames = {"ec2nc"}, .ifMalformed = kWarn}),
      kindOf<api::NodeOverlay>({.ifMalformed = kWarn}),
      kindOf<api::Provisioner>({.ifMalformed = kWarn}),
      kindOf<api::InstanceTypes>({.foreign = {"InstanceTypes", readEc2Types}}),
      kindOf<api::NodeGroup>({.annotations = {"kubernetes.io/config.mirror", "cluster-autoscaler.kubernetes.io/",
                                              "capacity.cluster-autoscaler.kubernetes.io/",
                                              "cluster.x-k8s.io/cluster-namespace", "cluster.x-k8s.io/owner-name",
                                              "cluster.x-k8s.io/cluster-api-autoscaler-", "machine.openshift.io/"},
                              .configMaps = {.names = {api::kAutoscalerStatusMap, api::kAutoscalerPrioritiesMap},
                                             .keys = {"status", "priorities"}},
                              .notes = {{&api::Deployment::kKind, noteAutoscalerFlags}},
                              .words = kGroupWords}),
      kindOf<api::MachineDeployment>({.ifMalformed = kWarn}),
      kindOf<api::MachineSet>({.ifMalformed = kWarn}),
  };
}

}  // namespace ksched::load
