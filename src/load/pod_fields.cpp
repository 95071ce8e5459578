#include "doc/parse.h"
#include "load/core_fields.h"
#include "load/fields.h"
#include "load/sifted_list.h"

namespace ksched::load {
namespace {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

// Where the two names stood until Kubernetes 1.30.
void readClaimSource(Decoder& from, api::PodResourceClaim& claim) {
  if (from.in.isNull()) return;
  if (!from.stored)
    from.remarks.push_back({from.in.origin(), "RemovedField",
                            "resourceClaims[].source is no field of this release; state what it holds in its place"});
  from.in.fields([&](std::string_view name) {
    if (name == "resourceClaimName") readValue(from, claim.resourceClaimName);
    if (name == "resourceClaimTemplateName") readValue(from, claim.resourceClaimTemplateName);
  });
}

bool hasBindMountOptions(doc::Reader& mount) { return mount.seek("bindMountOptions"); }

}  // namespace

Fields<api::PreferredSchedulingTerm> fieldsOf(Of<api::PreferredSchedulingTerm>) {
  using T = api::PreferredSchedulingTerm;
  return Fields<T>{{"weight", &T::weight}, Field<T>("preference", &T::preference).always()}.complete();
}

Fields<api::NodeAffinity> fieldsOf(Of<api::NodeAffinity>) {
  using T = api::NodeAffinity;
  return Fields<T>{{kRequiredTerms, &T::required}, {kPreferredTerms, &T::preferred}}.complete();
}

Fields<api::PodAffinityTerm> fieldsOf(Of<api::PodAffinityTerm>) {
  using T = api::PodAffinityTerm;
  return Fields<T>{
      {"labelSelector", &T::labelSelector},         {"namespaces", &T::namespaces},
      {"namespaceSelector", &T::namespaceSelector}, {"topologyKey", &T::topologyKey},
      {"matchLabelKeys", &T::matchLabelKeys},       {"mismatchLabelKeys", &T::mismatchLabelKeys},
  }
      .complete();
}

Fields<api::WeightedPodAffinityTerm> fieldsOf(Of<api::WeightedPodAffinityTerm>) {
  using T = api::WeightedPodAffinityTerm;
  return Fields<T>{{"weight", &T::weight}, {"podAffinityTerm", &T::podAffinityTerm}}.complete();
}

Fields<api::PodAffinity> fieldsOf(Of<api::PodAffinity>) {
  using T = api::PodAffinity;
  return Fields<T>{{kRequiredTerms, &T::required}, {kPreferredTerms, &T::preferred}}.complete();
}

Fields<api::Affinity> fieldsOf(Of<api::Affinity>) {
  using T = api::Affinity;
  return Fields<T>{
      {"nodeAffinity", &T::nodeAffinity}, {"podAffinity", &T::podAffinity}, {"podAntiAffinity", &T::podAntiAffinity}}
      .complete();
}

Fields<api::TopologySpreadConstraint> fieldsOf(Of<api::TopologySpreadConstraint>) {
  using T = api::TopologySpreadConstraint;
  return {
      {"maxSkew", &T::maxSkew},
      {"topologyKey", &T::topologyKey},
      Field<T>("whenUnsatisfiable", &T::whenUnsatisfiable).required(),
      {"labelSelector", &T::labelSelector},
      {"minDomains", &T::minDomains},
      {"nodeAffinityPolicy", &T::nodeAffinityPolicy},
      {"nodeTaintsPolicy", &T::nodeTaintsPolicy},
      {"matchLabelKeys", &T::matchLabelKeys},
  };
}

Fields<api::ContainerPort> fieldsOf(Of<api::ContainerPort>) {
  using T = api::ContainerPort;
  return {{"containerPort", &T::containerPort},
          {"hostPort", &T::hostPort},
          {"protocol", &T::protocol},
          {"hostIP", &T::hostIP}};
}

Fields<api::RestartRule> fieldsOf(Of<api::RestartRule>) { return {{"action", &api::RestartRule::action}}; }

Fields<api::VolumeMount> fieldsOf(Of<api::VolumeMount>) {
  using T = api::VolumeMount;
  return {{"name", &T::name}, {"bindMountOptions", &T::bindMountOptions}};
}

Fields<api::Container> fieldsOf(Of<api::Container>) {
  using T = api::Container;
  return {
      {"name", &T::name},
      {"image", &T::image},
      {"resources", &T::resources},
      {"ports", &T::ports},
      {"restartPolicy", &T::restartPolicy},
      {"restartPolicyRules", &T::restartPolicyRules},
      Field<T>("volumeMounts", &T::volumeMounts).with(siftedList<api::VolumeMount, hasBindMountOptions>),
  };
}

Fields<api::Volume> fieldsOf(Of<api::Volume>) {
  using T = api::Volume;
  return withDiskFields<T>({
      {"name", &T::name},
      {"persistentVolumeClaim.claimName", &T::claimName},
      {"ephemeral.volumeClaimTemplate", &T::ephemeral},
      {"csi.driver", &T::csiDriver},
      {"image.reference", &T::imageReference},
      {"emptyDir", [](Decoder& from, T& volume) { volume.emptyDir = !from.in.isNull(); },
       [](const T& volume) { return volume.emptyDir ? doc::Tree::object() : doc::Tree(); }},
      {"hostPath", [](Decoder& from, T& volume) { volume.hostPath = !from.in.isNull(); },
       [](const T& volume) { return volume.hostPath ? doc::parseOneText("path: /") : doc::Tree(); }},
  });
}

Fields<api::SchedulingGate> fieldsOf(Of<api::SchedulingGate>) { return {{"name", &api::SchedulingGate::name}}; }

Fields<api::PodResourceClaim> fieldsOf(Of<api::PodResourceClaim>) {
  using T = api::PodResourceClaim;
  return {
      {"name", &T::name},
      {"resourceClaimName", &T::resourceClaimName},
      {"resourceClaimTemplateName", &T::resourceClaimTemplateName},
      {"source", readClaimSource},
  };
}

Fields<api::WorkloadReference> fieldsOf(Of<api::WorkloadReference>) {
  using T = api::WorkloadReference;
  return {{"name", &T::name}, {"podGroup", &T::podGroup}, {"podGroupReplicaKey", &T::podGroupReplicaKey}};
}

Fields<api::PodSpec> fieldsOf(Of<api::PodSpec>) {
  using T = api::PodSpec;
  return {
      {"nodeName", &T::nodeName},
      {"schedulerName", &T::schedulerName},
      {"priority", &T::priority},
      {"priorityClassName", &T::priorityClassName},
      {"preemptionPolicy", &T::preemptionPolicy},
      {"hostNetwork", &T::hostNetwork},
      {"hostUsers", &T::hostUsers},
      {"runtimeClassName", &T::runtimeClassName},
      {"activeDeadlineSeconds", &T::activeDeadlineSeconds},
      {"containers", &T::containers},
      {"initContainers", &T::initContainers},
      {"resources", &T::resources},
      {"overhead", &T::overhead},
      {"nodeSelector", &T::nodeSelector},
      {"affinity", &T::affinity},
      {"tolerations", &T::tolerations},
      {"topologySpreadConstraints", &T::topologySpreadConstraints},
      {"volumes", &T::volumes},
      {"schedulingGates", &T::schedulingGates},
      {"resourceClaims", &T::resourceClaims},
      {"workloadRef", &T::workloadRef},
      {"schedulingGroup.podGroupName", &T::schedulingGroup, &api::SchedulingGroup::podGroupName},
  };
}

Fields<api::PodTemplate> fieldsOf(Of<api::PodTemplate>) {
  using T = api::PodTemplate;
  return {{"metadata", &T::metadata}, {"spec", &T::spec}};
}

template <>
const Codec& codecOf<api::TopologySpreadConstraint>() {
  return instanceOf<DefaultCodec<api::TopologySpreadConstraint>>();
}
template <>
const Codec& codecOf<api::NodeAffinity>() {
  return instanceOf<DefaultCodec<api::NodeAffinity>>();
}
template <>
const Codec& codecOf<api::PodResourceClaim>() {
  return instanceOf<DefaultCodec<api::PodResourceClaim>>();
}
template <>
const Codec& codecOf<api::PodSpec>() {
  return instanceOf<DefaultCodec<api::PodSpec>>();
}
template <>
const Codec& codecOf<api::PodTemplate>() {
  return instanceOf<DefaultCodec<api::PodTemplate>>();
}

}  // namespace ksched::load
