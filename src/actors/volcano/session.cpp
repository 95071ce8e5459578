#include "actors/volcano/session.h"

#include <algorithm>

#include "api/gang_membership.h"
#include "api/object.h"
#include "api/priority_class.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "base/maps.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/edit.h"
#include "cluster/gangs.h"
#include "cluster/occupancy.h"

namespace ksched::volcano {

namespace {

State stateOf(const api::Pod& pod) {
  if (pod.ended()) return pod.status.phase == api::PodPhase::Succeeded ? State::Succeeded : State::Failed;
  if (pod.terminating()) return State::Releasing;
  if (pod.status.phase == api::PodPhase::Running) return State::Running;
  return pod.hasNode() ? State::Bound : State::Pending;
}

std::int64_t priorityOfGroup(const Cluster& cluster, const api::VolcanoPodGroup& group) {
  if (const auto* named = cluster.find<api::PriorityClass>(group.spec.priorityClassName)) return named->value;
  for (const auto* type : cluster.all<api::PriorityClass>()) {
    if (type->globalDefault) return type->value;
  }
  return 0;
}

// Of a name like train-worker-7.
std::optional<std::int64_t> indexOf(const api::Pod& pod) {
  const std::string_view name = pod.metadata.name.text();
  return std::ranges::count(name, '-') >= 2 ? parseInteger(name.substr(name.rfind('-') + 1)) : std::nullopt;
}

Time ageOf(const api::Object& object) { return object.metadata.creationTimestamp.value_or(Time{INT64_MAX}); }

}  // namespace

std::int64_t Group::counted(Counting counting, std::optional<Symbol> role) const {
  const Counts& counts = role ? entryOrEmpty(countsByRole_, *role) : counts_;
  const auto of = [&](State state) { return counts.all.at(static_cast<std::size_t>(state)); };
  const std::int64_t done =
      of(State::Allocated) + of(State::Binding) + of(State::Bound) + of(State::Running) + of(State::Succeeded);
  switch (counting) {
    case Counting::Held:
      return done;
    case Counting::Ready:
      return done + counts.pendingBestEffort;
    case Counting::Pipelined:
      return done + counts.pendingBestEffort + of(State::Pipelined);
    case Counting::Starving:
      return done + of(State::Pipelined);
    case Counting::Valid:
      break;
  }
  return done + of(State::Pipelined) + of(State::Pending);
}

bool Group::heedsRoles() const {
  std::int64_t sum = 0;
  for (const auto& role : object->spec.minTaskMember) sum += role.second;
  return sum <= minimum();
}

bool Group::reaches(Counting counting) const {
  const auto isMet = [&](const auto& role) { return counted(counting, role.first) >= role.second; };
  return counted(counting) >= minimum() && (!heedsRoles() || std::ranges::all_of(object->spec.minTaskMember, isMet));
}

void Group::tally(const Member& member, int sign) {
  for (Counts* counts : {&counts_, &countsByRole_[member.role]}) {
    counts->all.at(static_cast<std::size_t>(member.state)) += sign;
    if (member.state == State::Pending && member.isBestEffort) counts->pendingBestEffort += sign;
  }
}

Session::Session(Cluster& cluster, const Config& config)
    : cluster(cluster), config(config), rooms_(cluster.nodeSlots()) {
  Resources allocatable;
  Resources requested;
  for (const NodeId node : cluster.nodeOrder()) {
    allocatable.add(cluster.allocatable(node), 1);
    requested.add(cluster.occupancy(node).requested, 1);
    Room& room = rooms_[node.index()];
    room.idle = cluster.allocatable(node);
    room.idle.add(cluster.occupancy(node).requested, -1);
    room.future = room.idle;
    for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
      const api::Pod& pod = cluster.pod(resident.id);
      if (pod.terminating()) room.future.add(cluster.footprint(resident.id).requests, 1);
      room.hasRepellers = room.hasRepellers || !pod.spec.affinity->podAntiAffinity.required.empty();
    }
  }
  total = Amounts(allocatable);
  used = Amounts(requested);
  for (const auto* queue : cluster.all<api::VolcanoQueue>()) queues[queue->metadata.name].object = queue;
  for (const Gang* gang : cluster.index<Gangs>().all(api::Dialect::Volcano)) {
    const auto object =
        std::static_pointer_cast<const api::VolcanoPodGroup>(cluster.get(api::VolcanoPodGroup::kKind, gang->key));
    std::vector<PodId> pods(gang->members.begin(), gang->members.end());
    pods.insert(pods.end(), gang->ended.begin(), gang->ended.end());
    std::erase_if(pods, [&](PodId id) {
      return cluster.pod(id).spec.schedulerName != api::kVolcanoScheduler && !cluster.pod(id).hasNode();
    });
    if (!object || !queues.contains(object->queue())) {
      std::ranges::copy_if(pods, std::back_inserter(unseen), [&](PodId id) { return cluster.pod(id).pending(); });
      continue;
    }
    Group& group = groups.emplace_back();
    group.object = object;
    group.queue = &queues.at(object->queue());
    group.queue->hasGroups = true;
    group.priority = priorityOfGroup(cluster, *object);
    group.phase = object->status.phase;
    group.minResources = Amounts(object->spec.minResources.value_or(api::ResourceList()));
    for (const PodId id : pods) addMember(group, id);
    std::ranges::stable_sort(group.members, [&](const Member& a, const Member& b) { return goesFirst(a, b); });
  }
}

void Session::addMember(Group& group, PodId id) {
  const api::Pod& pod = cluster.pod(id);
  const api::Labels& notes = *pod.metadata.annotations;
  Member& member = group.members.emplace_back(Member{id, cluster.podPtr(id), &group, stateOf(pod), cluster.nodeOf(id),
                                                     Amounts(cluster.footprint(id).requests)});
  member.role =
      notes.contains(api::kVolcanoRoleKey) ? notes.get(api::kVolcanoRoleKey) : pod.labels().get(api::kVolcanoRoleKey);
  member.priority = parseInteger(notes.get(Symbol("volcano.sh/task-priority")).text()).value_or(pod.priority());
  member.isBestEffort = std::ranges::all_of(member.request, [](const auto& one) { return one.first == api::kPods; });
  group.tally(member, 1);
  if (holds(member.state) || member.state == State::Pending) group.queue->request.add(member.request);
  if (!holds(member.state)) return;
  group.held.add(member.request);
  group.queue->held.add(member.request);
}

void Session::account(const Member& member, int sign) {
  member.group->tally(member, sign);
  if (holds(member.state) || member.state == State::Pipelined) {
    member.group->held.add(member.request, sign);
    member.group->queue->held.add(member.request, sign);
    changedQueues.push_back(member.group->queue);
  }
  if (member.state == State::Pending || !member.node) return;
  const Resources requests = Footprint(*member.pod, cluster.release()).requests;
  Room& room = rooms_[member.node.index()];
  if (member.state != State::Pipelined) room.idle.add(requests, -sign);
  if (member.state != State::Releasing) room.future.add(requests, -sign);
}

void Session::setState(Member& member, State state) {
  account(member, -1);
  member.state = state;
  account(member, 1);
}

void Session::place(Member& member, NodeId node, State state) {
  steps_.emplace_back(&member, member.state);
  member.lastNode = member.node = node;
  member.lastState = state;
  setState(member, state);
  cluster.apply(edited(*member.pod, [&](api::Pod& copy) {
    copy.spec.nodeName = cluster.nodeName(node);
    // Volcano lists the nodes that have such pods once, when the cycle opens.
    if (!rooms_[node.index()].hasRepellers && !copy.spec.affinity->podAntiAffinity.required.empty())
      copy.spec.affinity.edit().podAntiAffinity.required.clear();
  }));
}

void Session::evict(Member& member) {
  steps_.emplace_back(&member, member.state);
  member.isEvicted = true;
  setState(member, State::Releasing);
  cluster.apply(removed(*member.pod));
}

void Session::bindAllocated(Group& group) {
  for (auto member = group.members.begin(); group.count(State::Allocated) > 0; ++member) {
    if (member->state == State::Allocated) setState(*member, State::Binding);
  }
}

void Session::undoTo(std::size_t mark) {
  for (; steps_.size() > mark; steps_.pop_back()) {
    const auto [member, before] = steps_.back();
    member->isEvicted = false;
    setState(*member, before);
    cluster.apply(Put{member->pod});
  }
}

bool Session::goesFirst(const Group& a, const Group& b) const {
  for (const std::vector<Config::Plugin>& tier : config.tiers) {
    for (const Config::Plugin& plugin : tier) {
      const auto rank = [&](const Group& group) {
        if (plugin.name == "priority") return -static_cast<double>(group.priority);
        if (plugin.name == "gang") return group.counted(Group::Counting::Ready) >= group.minimum() ? 1.0 : 0.0;
        return plugin.name == "drf" ? group.held.shareOf(total) : 0;
      };
      if (rank(a) != rank(b)) return rank(a) < rank(b);
    }
  }
  return ageOf(*a.object) != ageOf(*b.object) ? ageOf(*a.object) < ageOf(*b.object)
                                              : api::ByKey()(a.object->key(), b.object->key());
}

bool Session::goesFirst(const Member& a, const Member& b) const {
  if (a.priority != b.priority && config.has("priority")) return a.priority > b.priority;
  const std::optional<std::int64_t> first = indexOf(*a.pod), second = indexOf(*b.pod);
  // Volcano compares indexes only if both pods have one. That is no order, so here a pod without one goes first.
  if (first != second) return first < second;
  const auto rank = [](const api::Pod& pod) {
    return std::pair(ageOf(pod), (pod.stored ? pod.metadata.uid : pod.metadata.name).text());
  };
  return rank(*a.pod) < rank(*b.pod);
}

Symbol Session::lackOn(NodeId node, const Member& member, bool now) const {
  const Resources& room = now ? rooms_[node.index()].idle : rooms_[node.index()].future;
  const Resources& wants = cluster.footprint(member.id).requests;
  const auto lacks = [](std::int64_t asked, std::int64_t free) { return asked > 0 && asked > free; };
  if (lacks(wants.cpu, room.cpu)) return api::kCpu;
  if (lacks(wants.memory, room.memory)) return api::kMemory;
  if (lacks(wants.ephemeralStorage, room.ephemeralStorage)) return api::kEphemeralStorage;
  for (const auto& [name, amount] : wants.scalars) {
    if (lacks(amount, room.scalars.get(name))) return name;
  }
  return room.pods < 1 ? api::kPods : Symbol();
}

std::string countedList(const std::map<std::string, std::int64_t>& counts) {
  std::vector<std::string> items;
  for (const auto& [text, count] : counts) items.push_back(concat(count, ' ', text));
  std::ranges::sort(items);
  return join(items, ", ");
}

}  // namespace ksched::volcano
