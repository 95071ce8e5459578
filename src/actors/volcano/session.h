#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "actors/volcano/amounts.h"
#include "actors/volcano/config.h"
#include "api/gangs.h"
#include "api/pod.h"
#include "api/volcano.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/resources.h"

// What one cycle of Volcano knows and changes, after pkg/scheduler/framework and pkg/scheduler/api.
namespace ksched::volcano {

enum class State : std::uint8_t {
  Pending,
  Allocated,
  Pipelined,
  Binding,
  Bound,
  Running,
  Releasing,
  Succeeded,
  Failed
};
constexpr std::array<std::string_view, 9> namesOf(State) {
  return {"Pending", "Allocated", "Pipelined", "Binding", "Bound", "Running", "Releasing", "Succeeded", "Failed"};
}
constexpr bool holds(State state) {
  return state == State::Allocated || (state >= State::Binding && state <= State::Running);
}

struct Group;

struct Member {
  PodId id;
  std::shared_ptr<const api::Pod> pod;  // as the cycle found it
  Group* group = nullptr;
  State state = State::Pending;
  NodeId node;
  Amounts request;
  Symbol role;
  std::int64_t priority = 0;
  bool isBestEffort = false;

  // Where it was before its group's turn was undone.
  State lastState = State::Pending;
  NodeId lastNode;
  std::string error;  // if no node passed
  bool wasTested = false;
  bool isNominated = false;
  bool isEvicted = false;

  bool isGated() const { return !pod->spec.schedulingGates.empty(); }
};

struct Queue {
  const api::VolcanoQueue* object = nullptr;
  bool hasGroups = false;
  Amounts request;
  Amounts held;  // with the Pipelined pods
  Amounts ceiling;
  Amounts deserved;
  Amounts promised;
  Amounts elastic;
};

// Why a group was not enqueued, or a pod of it passed over.
struct Hindrance {
  enum class Cause : std::uint8_t { None, Overcommit, Closed, Ceiling, Share };
  Cause cause = Cause::None;
  std::vector<Symbol> resources;
  Amounts needed;  // by the whole queue, or cluster
};

struct Group {
  std::shared_ptr<const api::VolcanoPodGroup> object;
  Queue* queue = nullptr;
  std::int64_t priority = 0;
  Symbol phase;
  Amounts minResources;
  Amounts held;                // with the Pipelined pods
  std::deque<Member> members;  // in their order
  std::string enqueueMessage;
  Hindrance hindrance;

  std::int64_t minimum() const { return object->spec.minMember; }
  std::int64_t count(State state) const { return counts_.all.at(static_cast<std::size_t>(state)); }
  bool isPending() const { return phase.empty() || phase == "Pending"; }

  // Each counts the members that hold or have Succeeded, and some others.
  enum class Counting : std::uint8_t { Held, Ready, Pipelined, Starving, Valid };
  std::int64_t counted(Counting counting, std::optional<Symbol> role = std::nullopt) const;
  bool reaches(Counting counting) const;  // its minimum, and those of its roles
  bool heedsRoles() const;

  // `sign` is 1 or -1.
  void tally(const Member& member, int sign);

 private:
  struct Counts {
    std::array<std::int64_t, namesOf(State{}).size()> all{};
    std::int64_t pendingBestEffort = 0;
  };
  Counts counts_;
  std::unordered_map<Symbol, Counts> countsByRole_;
};

// It changes the cluster as pods are placed and evicted, so use it in a Transaction.
class Session {
 public:
  Session(Cluster& cluster, const Config& config);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Allocated or Pipelined.
  void place(Member& member, NodeId node, State state);
  void evict(Member& member);
  void bindAllocated(Group& group);

  // What was placed and evicted since mark() can be undone.
  std::size_t mark() const { return steps_.size(); }
  void undoTo(std::size_t mark);

  bool isReady(const Group& group) const { return !config.has("gang") || group.reaches(Group::Counting::Ready); }
  bool isPipelined(const Group& group) const {
    return !config.has("gang") || group.reaches(Group::Counting::Pipelined);
  }
  bool isEligible(const Group& group) const {
    return !group.isPending() && (!config.has("gang") || group.reaches(Group::Counting::Valid));
  }
  bool goesFirst(const Group& a, const Group& b) const;
  bool goesFirst(const Member& a, const Member& b) const;

  // The first resource that the node lacks for it, now or once its Releasing pods have gone; empty if none.
  Symbol lackOn(NodeId node, const Member& member, bool now) const;

  const Resources& idleOn(NodeId node) const { return rooms_[node.index()].idle; }

  Cluster& cluster;
  const Config& config;
  Amounts total;
  Amounts used;
  std::map<Symbol, Queue, ByText> queues;
  std::vector<const Queue*> changedQueues;  // an entry for each change to what one holds
  std::deque<Group> groups;
  std::vector<PodId> unseen;  // pending pods whose PodGroup or Queue is missing

 private:
  struct Room {
    Resources idle;
    Resources future;
    bool hasRepellers = false;  // pods with a required anti-affinity
  };

  void addMember(Group& group, PodId id);
  void setState(Member& member, State state);
  void account(const Member& member, int sign);

  std::vector<Room> rooms_;
  std::vector<std::pair<Member*, State>> steps_;  // each with the state before
};

// "1 Insufficient cpu, 2 Pending": sorted as strings.
std::string countedList(const std::map<std::string, std::int64_t>& counts);

}  // namespace ksched::volcano
