#pragma once

#include <memory>
#include <vector>

#include "actors/actor.h"
#include "api/node.h"
#include "api/object.h"
#include "apiserver/api_server.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

// The three ways in which nodes lose their pods.
namespace ksched::evacuation {

// Cordons the nodes. Their pods go as the world settles, as with `kubectl drain --force`.
void drain(Cluster& cluster, const std::vector<NodeId>& nodes);
// The nodes are deleted, and their pods with them.
void remove(apiserver::ApiServer& server, const std::vector<NodeId>& nodes);
// An outage: the nodes stay, unreachable, and their pods are marked for a deletion that no kubelet confirms.
void lose(apiserver::ApiServer& server, const std::vector<NodeId>& nodes);

// Not in the API: pods that are to be evicted as soon as their budgets allow.
struct Drain : api::ObjectOf<Drain> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "Drain", "", false};

  std::vector<api::NamespacedName> pods;
};

Put cordoned(const api::Node& node);
Put uncordoned(const api::Node& node);
// Adds these pods, whose nodes are cordoned, to those that wait for their eviction.
void evictInTurn(Cluster& cluster, const std::vector<PodId>& pods);

// Carries drains out, and reports the Disruptions.
std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings);

}  // namespace ksched::evacuation
