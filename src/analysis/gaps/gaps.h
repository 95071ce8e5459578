#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "api/snapshot.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "outcome/pod_outcome.h"

namespace ksched::analysis {

// What the input leaves out of the cluster that it was taken from. Each warning ends in the command that fills the gap.
class Gaps {
 public:
  explicit Gaps(const api::Snapshot& snapshot);

  // Those on which every verdict rests, such as missing nodes.
  const Warnings& general() const { return general_; }
  // All that could change this answer, which is partial if there is one.
  Warnings affecting(const Cluster& cluster, const api::Pod& pod, const outcome::PodOutcome& answer) const;

 private:
  // What the input has of one kind, manifests aside.
  struct Holding {
    bool listed = false;
    std::optional<Warning> refusal;  // a live server would not list it
    std::vector<Symbol> namespaces;  // the first few; one empty name for a kind that has none
  };

  const Holding& holding(const api::Kind& kind) const;
  bool lacks(const api::Kind& kind) const;
  bool isOurDump() const;
  bool wasLeftOut(const api::Kind& kind, Symbol ns = {}) const;
  Warning missingKindGap(const api::Kind& kind, std::string_view use, std::string_view resources = "") const;

  void findMissingNodes(const api::Snapshot& snapshot);
  void findMissingPods(const api::Snapshot& snapshot);
  const api::Kind* missingForVolume(const Cluster& cluster, Symbol ns, Symbol claimName) const;
  const api::Kind* missingForDevices(const Cluster& cluster, const api::Pod& pod) const;
  void checkPlacement(const api::Pod& pod, const outcome::PodOutcome& answer, Warnings& found) const;

  std::unordered_map<const api::Kind*, Holding> holdings_;
  std::vector<const api::Kind*> lacking_;  // whose rows make that a gap
  Warnings general_;
  bool isStored_ = false;     // a node or a pod is; else the input is all the cluster that there is
  bool hasKubelets_ = false;  // so the input is of a running cluster, and not written by hand
  bool repelsByNamespace_ = false;
};

// Whether the snapshot shows a scheduler of that name at work: it has bound a pod, or left its answer on one.
bool isAnswered(const Cluster& cluster, Symbol schedulerName);

}  // namespace ksched::analysis
