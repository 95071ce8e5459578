#pragma once

#include <optional>
#include <vector>

#include "actors/record.h"
#include "api/vpod.h"
#include "apiserver/api_server.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/watch.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "scheduler/config/configured.h"

namespace ksched::actors {

// What one call of world::settle() is asked to do.
struct Settings {
  const scheduler::Scheduler* scheduler = nullptr;  // with none, pods are made and never placed
  outcome::Detail detail = outcome::Detail::Brief;
  bool each = false;  // each pending pod is tried alone, and none is bound
  // Of the pods that are pending at the start, only these are tried.
  std::optional<std::vector<PodId>> only;
  // A manifest, a what-if or a fix has made or moved pods, so the answer is about what comes after.
  bool followsChange = false;
  bool remakesAllVictims = false;  // also those of pods that were pending in the snapshot
  bool autoscale = false;          // the nodes that an autoscaler would add join
  std::optional<api::VPodOverrides> vpods;
};

// What an actor has at hand while it acts.
struct Turn {
  Cluster& cluster;
  apiserver::ApiServer& server;
  const Settings& settings;
  Record& record;
  const Watch& watch;
  Watch::Position lastTurnEnded = 0;
  bool first = true;

  // What the others have changed since this actor's last turn.
  std::vector<Delta> news() const { return watch.since(lastTurnEnded); }
};

// One program of the cluster. It is made anew for each settle, and keeps in the Cluster whatever must last longer, so a
// Transaction undoes all that it did.
class Actor {
 public:
  virtual ~Actor() = default;
  // Does all that it can until another actor has had a turn. With no news, it must leave the cluster as it is.
  virtual void step(Turn& turn) = 0;
  // Once all rest: adds its part to the Outcome, whose `pods` are not there yet but in the record.
  virtual void finish(Turn& turn, outcome::Outcome& outcome) = 0;
};

}  // namespace ksched::actors
