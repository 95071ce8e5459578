#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "evidence/change.h"
#include "evidence/proposal.h"

// Every node of a cluster is asked for its obstacles, so an Obstacle holds no text. Words and proposals come from its
// Cause, and only for the few that are printed or tried.
namespace ksched {

// In the order of the funnel: what the pod asks for, then what closes a node, then what other pods have taken.
enum class Topic : std::uint8_t {
  Pin,
  Selector,
  Volume,
  Hardware,  // the node has none of a resource or device at all
  PodAffinity,
  Cordon,
  Taint,
  AntiAffinity,
  Spread,
  Port,
  Storage,
  Room,
  Other,
};

class Cause;

// One cause as it shows on one node. Beyond `node` and `shortfall`, the fields mean what the cause says they do.
struct Obstacle {
  NodeId node;           // none for a refusal of the pod as a whole
  double shortfall = 1;  // near 0 if it almost passes, 1 if it is far off; orders the nearest nodes
  std::int64_t amount = 0;
  Symbol value;
  PodId pod;
  bool evictable = false;        // other pods are in the way; without them it would be gone
  const Cause* cause = nullptr;  // Evidence fills it in
};

// Obstacles of one cause, nearest node first. Never empty.
using Obstacles = std::span<const Obstacle>;

// The last nodes of the funnel, all stopped by one cause.
struct Stopped {
  Obstacles obstacles;
  std::string who;  // "wk-1", "the 3 usable nodes left"

  // `who` with its verb: nodes("has", "have").
  std::string nodes(std::string_view one, std::string_view many) const;
  // `who` for the end of a clause, without the aside of "wk-1, the only usable node,".
  std::string object() const { return who.substr(0, who.find(',')); }
};

// Counts to be drawn as bars, such as a spread's pods in each domain.
struct Chart {
  struct Bar {
    std::string name;
    std::int64_t count = 0;
    std::string remark;
  };

  std::string title;
  std::vector<Bar> bars;  // a few
  std::string rest;       // what was left out
};

struct Background {
  std::vector<std::string> sentences;
  std::vector<Chart> charts;
  std::vector<KubectlWords> inspect;  // commands that show what the snapshot cannot
};

// One reason that nodes share: a taint, a resource, a constraint. It may refer to its filter and cycle.
// Its texts start in lower case and have no full stop.
class Cause {
 public:
  explicit Cause(Topic topic) : topic(topic) {}
  virtual ~Cause() = default;

  // A row of a table, for all these nodes: "taint gpu=present:NoSchedule". Its length must not grow with them.
  virtual std::string label(Obstacles obstacles) const = 0;
  // For one node, with names and amounts: "memory: needs 8Gi, 894Mi free".
  virtual std::string onNode(const Obstacle& obstacle) const { return label({&obstacle, 1}); }
  // The verdict, where this cause leaves no node: "wk-1 has 894Mi memory free, and it needs 8Gi".
  virtual std::string stops(const Stopped& stopped) const;
  // The verdict's first half, where it leaves these nodes to another cause: "its volume ties it to zone north-c".
  virtual std::string narrows(std::span<const NodeId> /*left*/) const { return ""; }
  // What else a reader needs, where the verdict names this cause.
  virtual void addBackground(Obstacles /*obstacles*/, Background& /*out*/) const {}
  // Whether it is an error, which on one node fails the pod on all.
  virtual bool endsCycle() const { return false; }
  virtual void propose(const Obstacle& /*obstacle*/, Proposals& /*out*/) const {}
  // Makes a new, empty node like the obstacle's differ so that it does not have the obstacle. False if none could.
  virtual bool shapeNewNode(const Obstacle& obstacle, AddNodes& /*out*/) const { return obstacle.evictable; }

  Topic topic;
  Symbol plugin;  // Evidence fills it in
};

// Collects what filters know about their rejections, over all the nodes of one cycle.
class Evidence {
 public:
  // Tells causes of one type apart.
  struct Key {
    Symbol subject;
    std::uint64_t item = 0;
  };

  // The cause with this key. It is made from `arguments` when the key is first seen.
  template <class CauseType, class... Arguments>
  const CauseType& cause(Key key, Arguments&&... arguments) {
    static constexpr char kType = 0;
    std::unique_ptr<Cause>& made = causes_[{&kType, key.subject, key.item}];
    if (!made) {
      made = std::make_unique<CauseType>(std::forward<Arguments>(arguments)...);
      made->plugin = plugin_;
    }
    return static_cast<const CauseType&>(*made);
  }
  // Adds an obstacle to the current node.
  void add(const Cause& cause, Obstacle obstacle);
  template <class CauseType, class... Arguments>
  void add(Key key, Obstacle obstacle, Arguments&&... arguments) {
    add(cause<CauseType>(key, std::forward<Arguments>(arguments)...), obstacle);
  }
  // An obstacle that is only words, with nothing to propose. Nodes with the same text share a cause.
  void fact(std::string_view text, Topic topic = Topic::Other);

  // For the caller of Filter::explain().
  void turnTo(NodeId node, Symbol plugin) {
    node_ = node;
    plugin_ = plugin;
  }
  // In the order added. A node has each cause once.
  const std::vector<Obstacle>& obstacles() const { return obstacles_; }
  // How many times add() or fact() was called.
  std::size_t reports() const { return reports_; }

 private:
  struct Identity {
    const void* type;
    Symbol subject;
    std::uint64_t item;

    bool operator==(const Identity&) const = default;
  };
  struct IdentityHash {
    std::size_t operator()(const Identity& identity) const noexcept { return identity.subject.hash() + identity.item; }
  };

  std::unordered_map<Identity, std::unique_ptr<Cause>, IdentityHash> causes_;
  std::vector<Obstacle> obstacles_;
  std::size_t reports_ = 0;
  NodeId node_;
  Symbol plugin_;
};

}  // namespace ksched
