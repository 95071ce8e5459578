#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "evidence/patch.h"

// What a user would do, stated once. analysis/fixes prints the commands from it, and carries it out in a Cluster.
namespace ksched {

// The arguments of one kubectl command, unquoted: {"uncordon", "wk-1"}.
using KubectlWords = std::vector<std::string>;

struct Target {
  Target(const api::Object& object) : kind(&object.kind()), key(object.key()) {}
  bool operator==(const Target&) const = default;

  const api::Kind* kind;
  api::NamespacedName key;
};

// Changes pods where they are made: in the template of whichever workload owns `pod`. Paths start at the pod.
struct EditTemplate {
  std::shared_ptr<const api::Pod> pod;
  Ops ops;
  std::vector<api::NamespacedName> fellows;  // of a pod without an owner: others that get the same change
  // The ReplicaSet whose template the Ops bring back, if they do.
  std::shared_ptr<const api::ReplicaSet> earlier;
};

struct Patch {
  Target target;
  Ops ops;
};

// For a field that cannot be updated: a patched copy takes the object's place.
struct Replace {
  Target target;
  Ops ops;
};

struct Create {
  api::ObjectPtr object;
  std::string_view apiVersion;   // if not its kind's
  std::optional<Target> copyOf;  // it has all the fields of that object, also those that we do not keep
};

struct Delete {
  Target target;
  bool force = false;
};

// Evicts pods of one node, as their budgets allow, while the node is cordoned. They would otherwise come straight back.
struct Move {
  Symbol node;
  std::vector<api::NamespacedName> pods;
};

// Empty nodes like an existing one, each with its DaemonSet pods.
struct AddNodes {
  Symbol like;
  std::int64_t count = 1;
  Ops differences;
  std::vector<std::string> needs;  // those in words: "the label pool=gpu"
};

// What no kubectl command does, but a person or a controller.
struct Otherwise {
  Edits edits;
  std::vector<KubectlWords> inspect;  // where to look
};

using Change = std::variant<EditTemplate, Patch, Replace, Create, Delete, Move, AddNodes, Otherwise>;
using Changes = std::vector<Change>;

inline EditTemplate editing(const Cluster& cluster, PodId pod, Ops ops) {
  return {cluster.podPtr(pod), std::move(ops)};
}

// For what can be changed on a pod that exists. A pod that its controller has yet to make gets it from the template.
Changes changingPods(const Cluster& cluster, const std::vector<PodId>& pods, const Ops& ops);

// "deployment/web", as kubectl takes it.
std::string kubectlName(const Target& target);
// {"-n", "shop", VERB, "deployment/web"}.
KubectlWords kubectlOn(const Target& target, const KubectlWords& verb);
// "kubectl uncordon wk-1".
std::string kubectlLine(const KubectlWords& arguments);

}  // namespace ksched
