#include "plugins/gangs/flaw_proposals.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "api/well_known.h"
#include "base/json_string.h"
#include "base/phrases.h"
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

Proposal creatingObject(const api::ObjectPtr& object, const std::string& spec, std::string_view version = "") {
  std::vector<std::string> annotations;
  for (const auto& [key, value] : object->metadata.annotations) {
    annotations.push_back(concat(jsonQuoted(key.text()), ':', jsonQuoted(value.text())));
  }
  return {
      .action = "declare-gang",
      .summary = concat("Create ", describe(*object)),
      .risk = Risk::Slight,
      .size = 0.5,
      .edits = {Put{object}},
      .manifests = {concat(R"({"apiVersion":")", version.empty() ? object->kind().apiVersion : version, R"(","kind":")",
                           object->kind().name, R"(","metadata":{"namespace":)", jsonQuoted(object->metadata.ns.text()),
                           R"(,"name":)", jsonQuoted(object->metadata.name.text()),
                           annotations.empty() ? "" : concat(R"(,"annotations":{)", join(annotations, ","), '}'),
                           R"(},"spec":)", spec, '}')}};
}

Command patchingSpec(const api::Object& object, const std::string& spec) {
  return {"-n",
          object.metadata.ns.str(),
          "patch",
          concat(object.kind().resource, '.', object.kind().group(), '/', object.metadata.name),
          "--type=merge",
          "-p",
          concat(R"({"spec":)", spec, '}')};
}

std::string minMemberJson(std::int32_t minimum) { return concat(R"({"minMember":)", minimum, '}'); }
std::string gangPolicyJson(std::int32_t minimum) { return concat(R"({"gang":{"minCount":)", minimum, "}}"); }

// A PodGroup overrides all that the pods declare, so it takes over their other settings.
Proposal creatingKoordinatorGroup(const Cluster& cluster, const Gang& gang, std::int32_t minimum) {
  const auto group = newGangObject<api::KoordinatorPodGroup>(gang.key);
  group->spec.minMember = minimum;
  const Gangs::Declaration* declared = cluster.index<Gangs>().declaration(gang);
  const api::Object& source = declared != nullptr ? *declared->source : cluster.pod(*gang.members.begin());
  for (const auto& [key, value] : source.metadata.annotations) {
    if (api::isGroupSetting(key)) group->metadata.annotations.edit()[key] = value;
  }
  if (declared == nullptr || !declared->settings.waitingTime) return creatingObject(group, minMemberJson(minimum));
  const double wait = std::min<double>(std::ceil(declared->settings.waitingTime->inSeconds()), INT32_MAX);
  group->spec.scheduleTimeoutSeconds = static_cast<std::int32_t>(wait);
  return creatingObject(group, concat(R"({"minMember":)", minimum, R"(,"scheduleTimeoutSeconds":)",
                                      *group->spec.scheduleTimeoutSeconds, '}'));
}

template <class Group>
Proposal settingMinMember(const Group& group, std::int32_t minimum) {
  return {.summary = "in " + describe(group),
          .edits = {edited(group, [&](Group& copy) { copy.spec.minMember = minimum; })},
          .commands = {patchingSpec(group, minMemberJson(minimum))}};
}

// The change in the gang's dialect. Its summary only says where it is made: "in PodGroup ml/train".
Proposal settingMinimum(const Cluster& cluster, const Gang& gang, std::int32_t minimum) {
  constexpr const char* kImmutable = "This release does not let it change in place: create the object anew.";
  if (const auto* group = api::as<api::PodGroup>(gang.object)) return settingMinMember(*group, minimum);
  if (const auto* group = api::as<api::KoordinatorPodGroup>(gang.object)) return settingMinMember(*group, minimum);
  if (const auto* group = api::as<api::NativePodGroup>(gang.object)) {
    Proposal change{
        .summary = "in " + describe(*group),
        .edits = {edited(*group, [&](api::NativePodGroup& copy) { copy.spec.schedulingPolicy.gang = {minimum}; })}};
    if (cluster.release().has(release::Behaviour::PodGroupIsBeta)) {
      change.commands = {patchingSpec(*group, concat(R"({"schedulingPolicy":)", gangPolicyJson(minimum), '}'))};
    } else {
      change.caution = kImmutable;
    }
    return change;
  }
  if (gang.dialect == Dialect::Koordinator) {
    Proposal change = creatingKoordinatorGroup(cluster, gang, minimum);
    change.summary = "with a new PodGroup";
    change.caution = "Koordinator reads the pods' own minimum only once.";
    return change;
  }
  // A gang of the Workload API has no object of its own, so it exists only through its members.
  const api::WorkloadReference& reference = *cluster.pod(*gang.members.begin()).spec.workloadRef;
  const api::Workload& workload = *cluster.find<api::Workload>(gang.key.ns, reference.name);
  const auto setMinCount = [&](api::Workload& copy) {
    for (api::Workload::Group& group : copy.spec.podGroups) {
      if (group.name == reference.podGroup) group.policy.gang = {minimum};
    }
  };
  return {.summary = "in " + describe(workload), .edits = {edited(workload, setMinCount)}, .caution = kImmutable};
}

// "kubectl -n NS VERB... pod/a pod/b ARGUMENTS...", for pods of one namespace.
Command commandOnPods(const Cluster& cluster, const Command& verb, const std::vector<PodId>& pods,
                      const Command& arguments) {
  Command command{"-n", cluster.pod(pods[0]).metadata.ns.str()};
  command.insert(command.end(), verb.begin(), verb.end());
  for (const PodId pod : pods) command.push_back(concat("pod/", cluster.pod(pod).metadata.name));
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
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
    out.push_back(creatingObject(group, minMemberJson(size)));
  } else if (gang.dialect == Dialect::Koordinator) {
    out.push_back(creatingKoordinatorGroup(cluster, gang, size));
  } else if (gang.dialect == Dialect::Native) {
    const auto group = newGangObject<api::NativePodGroup>(gang.key);
    group->spec.schedulingPolicy.gang = {size};
    group->spec.priorityClassName = member.spec.priorityClassName;
    group->spec.priority = member.priority();  // as admission will set it
    const Symbol priority = member.spec.priorityClassName;
    out.push_back(creatingObject(
        group,
        concat(R"({"schedulingPolicy":)", gangPolicyJson(size),
               priority.empty() ? "" : concat(R"(,"priorityClassName":)", jsonQuoted(priority.text())), '}'),
        cluster.release().has(release::Behaviour::PodGroupIsBeta) ? "" : "scheduling.k8s.io/v1alpha2"));
  } else {
    const api::WorkloadReference& reference = *member.spec.workloadRef;
    // The groups of an existing Workload cannot be changed.
    if (cluster.find<api::Workload>(gang.key.ns, reference.name) != nullptr) return;
    const auto workload = newGangObject<api::Workload>({gang.key.ns, reference.name});
    workload->spec.podGroups = {{reference.podGroup, {api::GroupPolicy::Gang{size}}}};
    out.push_back(creatingObject(workload, concat(R"({"podGroups":[{"name":)", jsonQuoted(reference.podGroup.text()),
                                                  R"(,"policy":)", gangPolicyJson(size), "}]}")));
  }
  out.back().summary += concat(" with ", minimumField(gang), ' ', size);
}

void proposeMinimum(const Cluster& cluster, const Gang& gang, std::int32_t minimum, Proposals& out) {
  const std::int32_t old = minimumOf(cluster, gang).value_or(0);
  if (minimum < 1 || minimum >= old || !api::isModelled(gang.dialect)) return;
  Proposal lower = settingMinimum(cluster, gang, minimum);
  lower.action = "gang-minimum";
  lower.summary = concat("Set ", minimumField(gang), " to ", minimum, ' ', lower.summary);
  lower.risk = Risk::Serious;
  lower.size = 0.3 + 0.5 * (old - minimum) / old;
  lower.caution = concat("The job must be able to start with ", withCommas(minimum), " of its ", withCommas(old),
                         " members.", lower.caution.empty() ? "" : " ", lower.caution);
  out.push_back(std::move(lower));
}

void proposeMinResources(const api::PodGroup& group, const api::ResourceList& gap, Proposals& out) {
  if (gap.contains(api::kPods)) return;
  api::ResourceList lowered = *group.spec.minResources;
  std::vector<std::string> words;
  std::vector<std::string> json;
  for (const auto& [resource, missing] : gap) {
    lowered[resource] = std::max(lowered.get(resource) - missing, api::Quantity());
    words.push_back(concat(resource, ' ', toString(lowered.get(resource))));
    json.push_back(concat(jsonQuoted(resource.text()), ':', jsonQuoted(toString(lowered.get(resource)))));
  }
  out.push_back({.action = "gang-resources",
                 .summary = concat("Lower minResources to ", listed(words), " in ", describe(group)),
                 .risk = Risk::Slight,
                 .size = 0.6,
                 .edits = {edited(group, [&](api::PodGroup& copy) { copy.spec.minResources = lowered; })},
                 .commands = {patchingSpec(group, concat(R"({"minResources":{)", join(json, ","), "}}"))}});
}

void proposeLabelling(const Cluster& cluster, const Gang& gang, const std::vector<PodId>& pods, Proposals& out) {
  const Symbol key = memberLabel(gang);
  if (key.empty() || pods.empty()) return;
  const std::string label = concat(key, '=', gang.key.name);
  Proposal proposal{.action = "gang-label",
                    .summary = concat("Label ", memberNames(cluster, pods), " with ", label),
                    .risk = Risk::Slight,
                    .size = 0.3,
                    .caution = "Add the label where the pods are made, too."};
  proposal.commands = {commandOnPods(cluster, {"label", "--overwrite"}, pods, {label})};
  for (const PodId pod : pods) {
    proposal.edits.emplace_back(
        edited(cluster.pod(pod), [&](api::Pod& copy) { copy.metadata.labels.edit()[key] = gang.key.name; }));
  }
  if (gang.dialect == Dialect::SchedulerPlugins &&
      std::any_of(pods.begin(), pods.end(), [&](PodId pod) { return cluster.pod(pod).hasNode(); })) {
    proposal.caution +=
        " Permit counts a pod that is already bound only once it is re-created or the scheduler restarts.";
  }
  out.push_back(std::move(proposal));
}

void proposeUngating(const Cluster& cluster, const std::vector<PodId>& pods, Proposals& out) {
  Proposal proposal{.action = "gang-gates",
                    .summary = concat("Remove the scheduling gates of ", memberNames(cluster, pods)),
                    .size = 0.5,
                    .caution = "That bypasses whatever set the gates."};
  proposal.commands = {
      commandOnPods(cluster, {"patch"}, pods, {"--type=merge", "-p", R"({"spec":{"schedulingGates":null}})"})};
  for (const PodId pod : pods) {
    proposal.edits.emplace_back(edited(cluster.pod(pod), [](api::Pod& copy) { copy.spec.schedulingGates = {}; }));
  }
  out.push_back(std::move(proposal));
}

}  // namespace ksched::plugins
