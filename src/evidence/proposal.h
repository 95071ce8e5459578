#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/edit.h"

namespace ksched {

enum class Risk : std::uint8_t {
  Slight,      // mends a slip, or finishes what is under way: a typo, a cordon, a pod that is being deleted
  Moderate,    // loosens a rule, or restarts a pod
  Serious,     // drops a rule, costs money, or stops other work
  LastResort,  // loses data, or uses a node that is broken or kept for the control plane
};

// The arguments of one kubectl command, unquoted: {"uncordon", "wk-1"}.
using Command = std::vector<std::string>;

// A change to a pod as users make it. It becomes a command on whichever workload owns the pod.
struct PodPatch {
  // One step of a JSON patch. The path starts at the pod: "/spec/hostNetwork". No value means "remove".
  struct Operation {
    std::string path;
    std::string json;
    std::string movedFrom;  // a path, in place of a value
  };
  struct Request {
    Symbol container;
    std::string amount;  // "cpu=900m"
    bool limitToo = false;
  };

  std::vector<Operation> operations;
  std::vector<Request> requests;

  bool empty() const { return operations.empty() && requests.empty(); }
};

// A change to a field that cannot be updated: a patched copy of the object takes its place.
struct Replacement {
  Symbol ns;
  std::string object;                           // "resourceclaim/train"
  std::vector<PodPatch::Operation> operations;  // paths start at the object
};

// One change that might remove an obstacle. Users see it only once the pipeline has confirmed it.
struct Proposal {
  std::string_view action;  // a literal that names its kind, such as "uncordon"; only the best of a kind is shown
  std::string summary;      // "Lower cpu to 900m"; with a `patch`, " in Deployment shop/web" is added
  Risk risk = Risk::Moderate;
  double size = 0;  // 0 to 1; orders proposals of equal risk
  Edits edits;
  std::vector<Command> commands;
  std::vector<std::string> manifests;  // JSON for `kubectl create`, after the commands
  bool stopsAtFailure = false;         // those form one line, since a later one would do harm alone
  std::vector<Replacement> replacements;
  PodPatch patch;
  PodId patched;                   // the pod that `patch` is for
  std::vector<PodId> alsoPatched;  // its fellows in a gang, which `edits` change alike
  std::vector<PodId> displaced;    // pods that `edits` leave pending; the search must find each of them a node
  bool preempts = false;           // it works by letting the pod evict others
  std::string caution;             // a sentence

  // Filled in by the search.
  NodeId node;                      // where it should make room, if on one node
  std::uint32_t obstaclesLeft = 0;  // that node's other obstacles
  std::string landing;              // where the displaced pods fit
};

using Proposals = std::vector<Proposal>;

}  // namespace ksched
