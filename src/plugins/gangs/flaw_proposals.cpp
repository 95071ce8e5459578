#include "plugins/gangs/flaw_proposals.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

using api::Dialect;

template <class T>
std::shared_ptr<T> newGangObject(api::NamespacedName key) {
  auto object = std::make_shared<T>();
  object->metadata.ns = key.ns;
  object->metadata.name = key.name;
  object->stored = false;
  return object;
}

Proposal creatingObject(const api::ObjectPtr& object, std::string_view version = "") {
  return {Action::MendGang, concat("Create ", describe(*object)), {Create{object, version}}};
}

// A PodGroup overrides all that the pods declare, so it takes over their other settings.
Proposal creatingKoordinatorGroup(const Cluster& cluster, const Gang& gang, std::int32_t minimum) {
  const auto group = newGangObject<api::KoordinatorPodGroup>(gang.key);
  group->spec.minMember = minimum;
  const Gangs::Declaration* declared = cluster.index<Gangs>().declaration(gang);
  const api::Object& source = declared != nullptr ? *declared->source : cluster.pod(*gang.members.begin());
  for (const auto& [key, value] : source.metadata.annotations) {
    if (api::isGroupSetting(key)) group->metadata.annotations.edit()[key] = value;
  }
  if (declared != nullptr && declared->settings.waitingTime) {
    group->spec.scheduleTimeoutSeconds =
        static_cast<std::int32_t>(std::min<double>(std::ceil(declared->settings.waitingTime->inSeconds()), INT32_MAX));
  }
  return creatingObject(group);
}

// The change in the gang's dialect. Its summary only says where it is made: "in PodGroup ml/train".
Proposal settingMinimum(const Cluster& cluster, const Gang& gang, std::int32_t minimum) {
  const auto in = [](const api::Object& object, Change change) {
    return Proposal{.summary = "in " + describe(object), .changes = {std::move(change)}};
  };
  if (const auto* group = api::as<api::NativePodGroup>(gang.object)) {
    const Ops ops{Op::set("spec/schedulingPolicy/gang/minCount", minimum)};
    return in(*group, cluster.release().has(release::Behaviour::PodGroupIsBeta) ? Change(Patch{*group, ops})
                                                                                : Replace{*group, ops});
  }
  if (gang.object != nullptr) return in(*gang.object, Patch{*gang.object, {Op::set("spec/minMember", minimum)}});
  if (gang.dialect == Dialect::Koordinator) {
    Proposal change = creatingKoordinatorGroup(cluster, gang, minimum);
    change.summary = "with a new PodGroup";
    change.caution = "Koordinator reads the pods' own minimum only once.";
    return change;
  }
  // A gang of the Workload API has no object of its own, so it exists only through its members.
  const api::WorkloadReference& reference = *cluster.pod(*gang.members.begin()).spec.workloadRef;
  const api::Workload& workload = *cluster.find<api::Workload>(gang.key.ns, reference.name);
  return in(workload,
            Replace{workload,
                    {Op::set(Path("spec/podGroups") / Path::Named{reference.podGroup} / "policy" / "gang" / "minCount",
                             minimum)}});
}

}  // namespace

std::string_view minimumField(const Gang& gang) {
  return gang.dialect == Dialect::Workload || gang.dialect == Dialect::Native ? "minCount" : "minMember";
}

std::string memberNames(const Cluster& cluster, const std::vector<PodId>& pods) {
  std::vector<std::string> names;
  names.reserve(pods.size());
  for (const PodId pod : pods) names.push_back(cluster.pod(pod).metadata.name.str());
  return someOf(names);
}

Symbol memberLabel(const Gang& gang) {
  if (gang.dialect == Dialect::SchedulerPlugins) return api::kPodGroupLabel;
  if (gang.dialect != Dialect::Koordinator) return {};
  return gang.object != nullptr ? api::kKoordinatorPodGroupLabel : api::kLightweightNameLabel;
}

void proposeDeclaring(const Cluster& cluster, const Gang& gang, Proposals& out) {
  const std::int32_t size = gang.size();
  const api::Pod& member = cluster.pod(*gang.members.begin());
  if (gang.dialect == Dialect::SchedulerPlugins) {
    const auto group = newGangObject<api::PodGroup>(gang.key);
    group->spec.minMember = size;
    out.push_back(creatingObject(group));
  } else if (gang.dialect == Dialect::Koordinator) {
    out.push_back(creatingKoordinatorGroup(cluster, gang, size));
  } else if (gang.dialect == Dialect::Native) {
    const auto group = newGangObject<api::NativePodGroup>(gang.key);
    group->spec.schedulingPolicy.gang = {size};
    group->spec.priorityClassName = member.spec.priorityClassName;
    out.push_back(creatingObject(
        group, cluster.release().has(release::Behaviour::PodGroupIsBeta) ? "" : "scheduling.k8s.io/v1alpha2"));
  } else {
    const api::WorkloadReference& reference = *member.spec.workloadRef;
    // The groups of an existing Workload cannot be changed.
    if (cluster.find<api::Workload>(gang.key.ns, reference.name) != nullptr) return;
    const auto workload = newGangObject<api::Workload>({gang.key.ns, reference.name});
    workload->spec.podGroups = {{reference.podGroup, {api::GroupPolicy::Gang{size}}}};
    out.push_back(creatingObject(workload));
  }
  out.back().summary += concat(" with ", minimumField(gang), ' ', size);
  out.back().caution += concat(out.back().caution.empty() ? "" : " ",
                               "That counts the pods that exist: state more if the job needs more.");
}

void proposeMinimum(const Cluster& cluster, const Gang& gang, std::int32_t minimum, Proposals& out) {
  const std::int32_t old = minimumOf(cluster, gang).value_or(0);
  if (minimum < 1 || minimum >= old || !api::isModelled(gang.dialect)) return;
  Proposal lower = settingMinimum(cluster, gang, minimum);
  lower.action = Action::LowerMinimum;
  lower.summary = concat("Set ", minimumField(gang), " to ", minimum, ' ', lower.summary);
  lower.size = 0.3 + 0.5 * (old - minimum) / old;
  lower.caution = concat("The job must be able to start with ", withCommas(minimum), " of its ", withCommas(old),
                         " members.", lower.caution.empty() ? "" : " ", lower.caution);
  out.push_back(std::move(lower));
}

void proposeMinResources(const api::PodGroup& group, const api::ResourceList& gap, Proposals& out) {
  if (gap.contains(api::kPods)) return;
  std::vector<std::string> words;
  Ops ops;
  for (const auto& [resource, missing] : gap) {
    const std::string lowered = toString(std::max(group.spec.minResources->get(resource) - missing, api::Quantity()));
    words.push_back(concat(resource, ' ', lowered));
    ops.push_back(Op::set(Path("spec/minResources") / resource, lowered));
  }
  out.push_back({Action::MendGang,
                 concat("Lower minResources to ", listed(words), " in ", describe(group)),
                 {Patch{group, ops}},
                 0.6});
}

void proposeLabelling(const Cluster& cluster, const Gang& gang, const std::vector<PodId>& pods, Proposals& out) {
  const Symbol key = memberLabel(gang);
  if (key.empty() || pods.empty()) return;
  Proposal proposal{Action::MendGang,
                    concat("Label ", memberNames(cluster, pods), " with ", key, '=', gang.key.name),
                    {},
                    0.3,
                    "Add the label where the pods are made, too."};
  proposal.changes = changingPods(cluster, pods, {Op::set(Path("metadata/labels") / key, gang.key.name)});
  if (gang.dialect == Dialect::SchedulerPlugins &&
      std::ranges::any_of(pods, [&](PodId pod) { return cluster.pod(pod).hasNode(); })) {
    proposal.caution +=
        " Permit counts a pod that is already bound only once it is re-created or the scheduler restarts.";
  }
  out.push_back(std::move(proposal));
}

}  // namespace ksched::plugins
