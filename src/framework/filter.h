#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/proposal.h"
#include "outcome/status.h"

namespace ksched {

class Evidence;  // framework/evidence.h

// A filter's answer for one node. `detail` is all that the text needs.
struct Verdict {
  Code code = Code::Success;
  std::uint64_t detail = 0;

  bool ok() const { return code == Code::Success; }
  auto operator<=>(const Verdict&) const = default;
};

// A node's first rejection.
struct Rejection {
  NodeId node;
  std::uint32_t filter = 0;  // an index into Cycle::filters
  Verdict verdict;

  // Rejections of one cycle that agree in this have the same reasons.
  using Wording = std::pair<std::uint32_t, Verdict>;
  Wording wording() const { return {filter, verdict}; }
};

// Nodes on their way through the filters.
struct Candidates {
  const Cluster& cluster;
  std::vector<NodeId>& nodes;
  std::vector<Rejection>& rejections;
  std::uint32_t filter = 0;

  // Moves the nodes whose verdict is not ok to the rejections. Both keep their order.
  template <class VerdictOn>
  [[gnu::always_inline]] void keep(VerdictOn verdictOn) {
    NodeId* kept = nodes.data();
    for (const NodeId node : nodes) {
      const Verdict verdict = verdictOn(node);
      if (verdict.ok()) {
        *kept++ = node;
      } else {
        // Compilers inline this form of push_back, and no other.
        const Rejection rejection{node, filter, verdict};
        rejections.push_back(rejection);
      }
    }
    nodes.resize(static_cast<std::size_t>(kept - nodes.data()));
  }
};

// One plugin's test of nodes for one pod. Its members are the plugin's cycle state.
class Filter {
 public:
  virtual ~Filter() = default;

  // Hot: no strings, and no allocation unless the pod has claims or volumes to attach. `occupancy` may be a Trial's and
  // not the cluster's.
  virtual Verdict check(NodeId node, const Occupancy& occupancy) const = 0;
  // Moves the nodes that fail check() to the rejections, keeping their order. FilterOf supplies it.
  virtual void sift(Candidates& candidates) const = 0;
  // Called once for each distinct verdict. For Code::Error, the one reason is the error.
  virtual std::vector<std::string> reasons(Verdict verdict) const = 0;
  // For a node that check() rejects: the facts behind it, and Proposals that might help.
  virtual void explain(NodeId /*node*/, const Occupancy& /*occupancy*/, Evidence& /*out*/) const {}
  // The real AddPod (delta 1) and RemovePod (-1). A Trial takes each call back with the opposite delta.
  virtual void adjust(PodId /*pod*/, NodeId /*node*/, int /*delta*/) {}
  // Whether it overrides adjust(). FilterOf supplies it.
  virtual bool adjusts() const = 0;
};

template <class Derived>
class FilterOf : public Filter {  // NOLINT(bugprone-crtp-constructor-accessibility)
 public:
  void sift(Candidates& candidates) const override {
    const auto& self = static_cast<const Derived&>(*this);
    candidates.keep([&self, &cluster = candidates.cluster](NodeId node) {
      return self.Derived::check(node, cluster.occupancy(node));
    });
  }
  bool adjusts() const override { return !std::is_same_v<decltype(&Derived::adjust), decltype(&Filter::adjust)>; }
};

// What PreFilter gives. The default is the real Skip.
struct Prepared {
  std::unique_ptr<Filter> filter;
  Status status;                                 // a rejection or an error ends the cycle
  std::optional<std::vector<Symbol>> onlyNodes;  // narrows the search to these names

  Prepared() = default;
  template <class FilterType>
  Prepared(std::unique_ptr<FilterType> made) : filter(std::move(made)) {}
  Prepared(Status failure) : status(std::move(failure)) {}
};

// A filter that gives every node this answer. An error ends the cycle at the first node that reaches it.
std::unique_ptr<Filter> failingFilter(std::string reason, Code code = Code::Error);

}  // namespace ksched
