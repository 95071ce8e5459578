#include "cluster/gangs.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "api/kueue.h"
#include "api/volcano.h"
#include "base/maps.h"
#include "cluster/pod_order.h"

namespace ksched {
namespace {

using api::Dialect;

// False for a bind, which is most of what happens to a member.
bool mayChangeDeclaration(const api::Pod* before, const api::Pod* after) {
  const auto isMember = [](const api::Pod* pod) {
    return pod != nullptr && !pod->ended() && !api::gangName(*pod, Dialect::Koordinator).empty();
  };
  if (isMember(before) && isMember(after)) return before->metadata != after->metadata;
  return isMember(before) || isMember(after);
}

}  // namespace

Gangs::Gangs(const Cluster& cluster) : cluster_(cluster) {
  for (std::size_t i = 0; i < cluster.podSlots(); ++i) {
    if (const PodId id(i); cluster.exists(id)) count(cluster.pod(id), id, 1);
  }
  const auto attachAll = [this](const auto& objects) {
    for (const api::Object* object : objects) attach(*object, object);
  };
  attachAll(cluster.all<api::PodGroup>());
  attachAll(cluster.all<api::KoordinatorPodGroup>());
  attachAll(cluster.all<api::NativePodGroup>());
  attachAll(cluster.all<api::VolcanoPodGroup>());
  attachAll(cluster.all<GangMemory>());
}

void Gangs::update(const Delta& change) {
  if (!change.pod) {
    if (change.object() != nullptr) attach(*change.object(), change.after.get());
    return;
  }
  const auto* before = api::as<api::Pod>(change.before);
  const auto* after = api::as<api::Pod>(change.after);
  if (before != nullptr) count(*before, change.pod, -1);
  if (after != nullptr) count(*after, change.pod, 1);
  declarationsStale_ = declarationsStale_ || mayChangeDeclaration(before, after);
}

Gang& Gangs::slot(Dialect dialect, api::NamespacedName key) {
  const auto [entry, isNew] = gangs_[static_cast<std::size_t>(dialect)].try_emplace(key);
  Gang& gang = entry->second;
  if (isNew) {
    gang.dialect = dialect;
    gang.key = key;
    if (dialect == Dialect::SchedulerPlugins) namesakes_[key.name].push_back(&gang);
  }
  return gang;
}

void Gangs::count(const api::Pod& pod, PodId id, int delta) {
  const auto list = [&](std::set<PodId>& pods) {
    if (delta > 0) {
      pods.insert(id);
    } else {
      pods.erase(id);
    }
  };
  for (const Dialect dialect : api::kDialects) {
    const Symbol name = api::gangName(pod, dialect);
    if (name.empty()) continue;
    Gang& gang = slot(dialect, {pod.metadata.ns, name});
    list(pod.ended() ? gang.ended : gang.members);
    if (pod.ended()) continue;
    if (pod.assumed) list(gang.waiting);
    if (pod.hasNode() && !pod.assumed) gang.bound += delta;
    if (!pod.hasNode()) gang.pendingByScheduler[pod.schedulerName()] += delta;
    if (!pod.spec.schedulingGates.empty()) gang.gated += delta;
  }
}

void Gangs::attach(const api::Object& named, const api::Object* current) {
  const api::Kind* kind = &named.kind();
  if (kind == &api::PodGroup::kKind) {
    slot(Dialect::SchedulerPlugins, named.key()).object = current;
  } else if (kind == &api::KoordinatorPodGroup::kKind) {
    slot(Dialect::Koordinator, named.key()).object = current;
    declarationsStale_ = true;
  } else if (kind == &api::NativePodGroup::kKind) {
    slot(Dialect::Native, named.key()).object = current;
  } else if (kind == &api::VolcanoPodGroup::kKind) {
    slot(Dialect::Volcano, named.key()).object = current;
  } else if (kind == &GangMemory::kKind) {
    // Only these two have a memory, and only the names of the Workload API hold a slash.
    const bool ofWorkload = named.metadata.name.text().find('/') != std::string_view::npos;
    slot(ofWorkload ? Dialect::Workload : Dialect::SchedulerPlugins, named.key()).memory = api::as<GangMemory>(current);
  }
}

const Gang* Gangs::find(Dialect dialect, api::NamespacedName key) const {
  const auto& gangs = gangs_[static_cast<std::size_t>(dialect)];
  const auto found = gangs.find(key);
  return found != gangs.end() && found->second.exists() ? &found->second : nullptr;
}

const Gang* Gangs::of(const api::Pod& pod, Dialect dialect) const {
  return find(dialect, {pod.metadata.ns, api::gangName(pod, dialect)});
}

std::vector<const Gang*> Gangs::all(Dialect dialect) const {
  std::vector<const Gang*> found;
  for (const auto& [key, gang] : gangs_[static_cast<std::size_t>(dialect)]) {
    if (gang.exists()) found.push_back(&gang);
  }
  std::sort(found.begin(), found.end(), [](const Gang* a, const Gang* b) { return api::ByKey()(a->key, b->key); });
  return found;
}

const std::vector<const Gang*>& Gangs::namesakes(Symbol name) const { return entryOrEmpty(namesakes_, name); }

void Gangs::readDeclarations() const {
  if (!declarationsStale_) return;
  declarationsStale_ = false;
  declarations_.clear();
  declaring_.clear();
  std::vector<std::string> faults;
  for (const Gang* gang : all(Dialect::Koordinator)) {
    std::optional<api::GangSettings> settings;
    api::ObjectPtr source;
    if (const auto* group = api::as<api::KoordinatorPodGroup>(gang->object)) {
      settings = api::gangSettings(*group, faults);
      source = cluster_.get(group->kind(), group->key());
    } else {
      for (const PodId id : gang->members) {
        if (source && !api::arrivesBefore(cluster_.pod(id), *api::as<api::Pod>(source))) continue;
        if (auto given = api::gangSettings(cluster_.pod(id), faults)) {
          settings = std::move(given);
          source = cluster_.podPtr(id);
        }
      }
    }
    if (!settings) continue;
    declaring_[settings->groupId].push_back(gang);
    declarations_[gang] = {{std::move(*settings), source.get()}, source};
  }
}

const Gangs::Declaration* Gangs::declaration(const Gang& gang) const {
  readDeclarations();
  const auto found = declarations_.find(&gang);
  return found != declarations_.end() ? &found->second.first : nullptr;
}

const std::vector<const Gang*>& Gangs::declaring(Symbol groupId) const {
  readDeclarations();
  return entryOrEmpty(declaring_, groupId);
}

std::vector<PodId> pendingMembers(const Cluster& cluster, const Gang& gang) {
  std::vector<PodId> pending;
  for (const PodId id : gang.members) {
    if (cluster.pod(id).pending()) pending.push_back(id);
  }
  sortByArrival(cluster, pending);
  return pending;
}

const api::GroupPolicy* groupPolicy(const Cluster& cluster, const Gang& gang) {
  if (const auto* group = api::as<api::NativePodGroup>(gang.object)) return &group->spec.schedulingPolicy;
  if (gang.dialect != Dialect::Workload) return nullptr;
  const std::vector<std::string_view> parts = split(gang.key.name.text(), "/");
  const auto* workload = cluster.find<api::Workload>(gang.key.ns, Symbol(parts[0]));
  const api::Workload::Group* group = workload != nullptr ? workload->group(Symbol(parts[1])) : nullptr;
  return group != nullptr ? &group->policy : nullptr;
}

std::optional<std::int32_t> minimumOf(const Cluster& cluster, const Gang& gang) {
  if (const auto* group = api::as<api::PodGroup>(gang.object)) return group->spec.minMember;
  if (const auto* group = api::as<api::VolcanoPodGroup>(gang.object)) return group->spec.minMember;
  if (const auto* declared = cluster.index<Gangs>().declaration(gang)) return declared->settings.minMember;
  const api::GroupPolicy* policy = groupPolicy(cluster, gang);
  if (policy != nullptr && policy->gang) return policy->gang->minCount;
  return std::nullopt;
}

bool isAnotherActors(const Cluster& cluster, api::Dialect dialect) {
  // Volcano makes a Queue as it starts. A snapshot with neither that nor a Job is incomplete, and its gangs' pods are
  // judged alone.
  if (dialect == api::Dialect::Volcano)
    return cluster.has(api::VolcanoQueue::kKind) || cluster.has(api::VolcanoJob::kKind);
  return dialect == api::Dialect::Kueue && cluster.has(api::ClusterQueue::kKind);
}

}  // namespace ksched
