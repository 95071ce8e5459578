#include "analysis/capacity/capacity_subjects.h"

#include <algorithm>
#include <memory>
#include <set>

#include "analysis/names/kind_words.h"
#include "analysis/names/pod_names.h"
#include "api/workloads.h"
#include "base/input_error.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/gangs.h"
#include "world/scenario.h"

namespace ksched::analysis {
namespace {

// The name by which a request for that kind finds the object; empty if it does not.
Symbol nameAs(const api::Kind& kind, const api::Object& object) {
  if (&kind != &api::PodGroup::kKind) return &object.kind() == &kind ? object.metadata.name : Symbol();
  const auto* pod = api::as<api::Pod>(&object);
  if (pod == nullptr || pod->ended()) return {};
  for (const api::Dialect dialect : api::kDialects) {
    if (const Symbol name = api::gangName(*pod, dialect); !name.empty()) return name;
  }
  return {};
}

CapacitySubject::Role roleOf(const Cluster& cluster, const api::Object& object) {
  if (api::as<api::DaemonSet>(&object) != nullptr) {
    throw InputError(object.origin,
                     concat(describe(object), " runs one pod on each node; `schedule` shows where it fits"));
  }
  if (api::as<api::Pod>(&object) != nullptr) {
    CapacitySubject::Role role{object.metadata.name, controllers::blueprintOf(cluster, object)};
    if (const auto* set = cluster.controllerOf<api::StatefulSet>(object)) {
      role.blueprint.claims = set->spec.volumeClaimTemplates;
    }
    return role;
  }
  if (const auto* custom = dynamic_cast<const api::CustomWorkload*>(&object)) {
    if (custom->roles.size() != 1)
      throw InputError(object.origin, concat(describe(object), " has no single pod template to make copies of"));
    return {object.metadata.name, controllers::blueprintOf(*custom, custom->roles[0], {}),
            std::max(custom->roles[0].replicas, 1)};
  }
  return {object.metadata.name, controllers::blueprintOf(cluster, object),
          std::max<std::int64_t>(controllers::wantedPods(object), 1)};
}

// Unset unless the pod would be in a gang that states its minimum.
std::optional<CapacitySubject> gangSubjectOf(Cluster& cluster, const controllers::Blueprint& blueprint) {
  const auto probe = std::make_shared<api::Pod>(blueprint.podNumbered(0, Symbol("capacity probe")));
  for (const api::Dialect dialect : api::kDialects) {
    if (api::gangName(*probe, dialect).empty()) continue;
    const Transaction transaction(cluster);
    cluster.apply(Put{probe});
    const Gang* gang = gangOf(cluster, *probe, dialect);
    const std::optional<std::int32_t> minimum = gang != nullptr ? minimumOf(cluster, *gang) : std::nullopt;
    if (!minimum) continue;
    return CapacitySubject{.name = concat("PodGroup ", toString(gang->key)),
                           .unit = outcome::CopyUnit::Gang,
                           .minimum = std::max(*minimum, 1)};
  }
  return std::nullopt;
}

CapacitySubject asOneSet(const std::vector<CapacitySubject>& subjects) {
  CapacitySubject set{.unit = outcome::CopyUnit::Set};
  std::vector<std::string> names;
  for (const CapacitySubject& subject : subjects) {
    names.push_back(subject.name);
    set.roles.insert(set.roles.end(), subject.roles.begin(), subject.roles.end());
  }
  set.name = listed(names);
  set.minimum = set.size();
  return set;
}

}  // namespace

std::int64_t CapacitySubject::size() const {
  std::int64_t total = 0;
  for (const Role& role : roles) total += role.replicas;
  return total;
}

std::vector<api::ObjectPtr> objectsNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns) {
  const std::size_t slash = typed.find('/');
  const api::Kind* kind = slash == std::string_view::npos ? nullptr : kindNamed(typed.substr(0, slash));
  const std::string_view name = kind == nullptr ? typed : typed.substr(slash + 1);
  if (kind == nullptr || kind == &api::Pod::kKind) return {cluster.podPtr(podsNamed(cluster, name, ns).front())};
  // In a snapshot of nodes and pods alone, a pod stands in for its workload.
  if (kind != &api::PodGroup::kKind && !cluster.has(*kind))
    return {cluster.podPtr(podsNamed(cluster, typed, ns).front())};
  std::vector<api::ObjectPtr> found;
  std::set<std::string> others;
  std::set<std::string> namespaces;
  for (const api::ObjectPtr& object : cluster.objects()) {
    const Symbol own = nameAs(*kind, *object);
    if (own.empty() || (ns && object->metadata.ns != *ns)) continue;
    others.insert(own.str());
    if (own != name) continue;
    found.push_back(object);
    namespaces.insert(object->metadata.ns.str());
  }
  const std::string what = concat(kind == &api::PodGroup::kKind ? "member of " : "", kind->name, ' ', goQuoted(name));
  if (namespaces.size() > 1)
    throw InputError(concat(what, " is in the namespaces ", join(namespaces, ", "), ": choose one with -n"));
  if (!found.empty()) return found;
  throw InputError(concat("there is no ", what, ns ? concat(" in namespace ", *ns) : "",
                          didYouMean(nearSpellings(name, {others.begin(), others.end()}))));
}

std::vector<CapacitySubject> subjectsOf(Cluster& cluster, const std::vector<api::ObjectPtr>& objects, bool together) {
  std::vector<CapacitySubject> subjects;
  for (const api::ObjectPtr& object : objects) {
    CapacitySubject::Role role = roleOf(cluster, *object);
    const CapacitySubject own =
        gangSubjectOf(cluster, role.blueprint).value_or(CapacitySubject{.name = describe(*object)});
    if (own.unit == outcome::CopyUnit::Pod && !together) role.replicas = 1;
    auto subject =
        std::find_if(subjects.begin(), subjects.end(), [&](const auto& one) { return one.name == own.name; });
    if (subject == subjects.end()) subject = subjects.insert(subject, own);
    if (own.unit == outcome::CopyUnit::Gang || subject->roles.empty()) subject->roles.push_back(std::move(role));
  }
  for (CapacitySubject& subject : subjects) {
    subject.roles.back().replicas += std::max<std::int64_t>(subject.minimum - subject.size(), 0);
  }
  if (together) subjects = {asOneSet(subjects)};
  for (const CapacitySubject& subject : subjects) {
    if (subject.size() <= controllers::kMostNewPods) continue;
    throw InputError(concat(subject.name, ": one copy has ", counted(subject.size(), "pod"), "; the limit is ",
                            withCommas(controllers::kMostNewPods)));
  }
  return subjects;
}

}  // namespace ksched::analysis
