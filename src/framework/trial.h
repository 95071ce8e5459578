#pragma once

#include <optional>
#include <vector>

#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "framework/cycle.h"
#include "framework/filter.h"

namespace ksched {

// One node with pods added or removed, as the cycle's filters then see it. Like the real dry run it patches PreFilter's
// state and does not recount. One node at a time: the filters are as before once the Trial ends or moves on.
class Trial {
 public:
  explicit Trial(Cycle& cycle);
  Trial(Cycle& cycle, NodeId node) : Trial(cycle) { moveTo(node); }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { undoTo(0); }

  void moveTo(NodeId node);
  void add(PodId pod);
  void remove(PodId pod);
  // Adds the nominated pods that the cycle's pod must leave room for, and says whether there are any.
  bool addNominatedPods();
  // Whether a filter counts pods, so that those of other nodes bear on its verdict.
  bool looksBeyondNode() const { return !counting_.empty(); }
  const Occupancy& occupancy() const { return occupancy_; }

  // The first rejection of all the filters: with the nominated pods, then without them.
  std::optional<Rejection> check();
  // The same for one filter alone.
  Verdict check(std::size_t filter);

 private:
  struct Step {
    PodId pod;
    int delta;  // as Filter::adjust()'s

    Step reversed() const { return {pod, -delta}; }
  };

  std::optional<Rejection> check(std::size_t first, std::size_t last);
  NodeId nodeOf(PodId pod) const;
  void adjust(Step step);
  void adjustOccupancy(Step step);
  void adjustFilters(Step step);
  void undoTo(std::size_t mark);

  Cycle& cycle_;
  std::vector<Filter*> counting_;  // the filters that count pods
  NodeId node_;
  Occupancy occupancy_;
  std::vector<Step> steps_;
};

// Whether the cycle's pod must leave room for this nominated pod.
bool holdsRoomAgainst(const Cycle& cycle, PodId id);

// Every filter that rejects the node, in pipeline order.
std::vector<Rejection> allRejections(Cycle& cycle, NodeId node);

}  // namespace ksched
