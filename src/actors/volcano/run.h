#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/volcano/amounts.h"
#include "actors/volcano/config.h"
#include "actors/volcano/session.h"
#include "api/gangs.h"
#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"

// Volcano's cycles, until one changes nothing.
namespace ksched::volcano {

// A group as the last cycle left it.
struct GroupReport {
  outcome::PodGroupOutcome outcome;
  std::shared_ptr<const api::VolcanoPodGroup> object;
  bool isReady = false;
  bool isValid = false;
  std::int64_t members = 0;  // that count towards its minimum
  Hindrance hindrance;
  Amounts promised;
  Amounts held;
  Amounts wanted;                                   // by the pods that it lacks for its minimum
  std::vector<std::pair<PodId, NodeId>> tentative;  // members that had room before the turn was undone
  PodId failed;                                     // the first for which no node passed
};

struct Report {
  std::map<api::NamespacedName, outcome::PodOutcome, api::ByKey> pods;
  std::map<api::NamespacedName, GroupReport, api::ByKey> groups;
  std::map<Symbol, Queue, ByText> queues;
  bool dividesByWeight = false;
  bool partial = false;
};

bool isVolcanos(const api::Pod& pod);

// Whether the cluster has a Job, a PodGroup or a pod of Volcano's.
bool runsIn(const Cluster& cluster);

// Binds, evicts, makes pods and writes statuses. It adds to what an earlier run has reported.
void run(apiserver::ApiServer& server, std::uint64_t seed, Report& report);

// The groups' phases and counts as they stand, with nothing scheduled.
std::vector<outcome::PodGroupOutcome> observe(Cluster& cluster);

}  // namespace ksched::volcano
