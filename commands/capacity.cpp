#include "analysis/capacity/capacity.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/names/pod_names.h"
#include "api/lookup.h"
#include "apiserver/validation.h"
#include "base/input_error.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "commands/cli/command.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "commands/steps/version_choice.h"
#include "commands/steps/what_if.h"
#include "load/load.h"
#include "outcome/capacity.h"
#include "page/page.h"
#include "render/capacity.h"
#include "world/manifests.h"
#include "world/what_if.h"

namespace ksched::commands {
namespace {

constexpr Flag kPodspec{.name = "podspec",
                        .value = Value::File,
                        .valueName = "FILE",
                        .repeatable = true,
                        .help = "The pods or workloads to make copies of. Its other objects are added to the cluster"};
constexpr Flag kMaxLimit{.name = "max-limit",
                         .value = Value::Number,
                         .valueName = "N",
                         .fallback = "0",
                         .help = "Stop at this many copies; 0 is no limit"};
constexpr Flag kExcludeNodes{
    .name = "exclude-nodes",
    .value = Value::Nodes,
    .valueName = "NODES",
    .repeatable = true,
    .help = "Leave out these nodes and their pods: names with commas between, or a label selector"};
constexpr Flag kAtLeast{
    .name = "at-least", .value = Value::Number, .valueName = "N", .help = "Exit with 1 if fewer copies fit"};
constexpr Flag kTogether{.name = "together",
                         .help = "Count sets of all the workloads, each with its replicas, and not each one's pods"};

template <class Stays>
std::vector<api::ObjectPtr> takeAllBut(api::Snapshot& snapshot, Stays stays) {
  const auto first = std::stable_partition(snapshot.objects.begin(), snapshot.objects.end(), stays);
  std::vector<api::ObjectPtr> taken(first, snapshot.objects.end());
  snapshot.objects.erase(first, snapshot.objects.end());
  return taken;
}

// A stored workload whose place a manifest took is put back: its pods are still there.
std::vector<api::ObjectPtr> takeManifests(api::Snapshot& snapshot) {
  std::vector<api::ObjectPtr> taken = takeAllBut(snapshot, [](const api::ObjectPtr& object) {
    const auto* pod = api::as<api::Pod>(object);
    return object->stored || !world::makesPods(*object) || (pod != nullptr && pod->hasNode());
  });
  const api::Lookup replaced = api::lookupIn(snapshot.replaced);
  for (const api::ObjectPtr& manifest : taken) {
    if (api::ObjectPtr before = replaced(manifest->kind(), manifest->key()))
      snapshot.objects.push_back(std::move(before));
  }
  return taken;
}

std::vector<api::ObjectPtr> readSubjects(const Invocation& invocation, api::Snapshot& snapshot) {
  if (!invocation.has(kPodspec)) {
    if (!invocation.arguments.empty()) return {};
    std::vector<api::ObjectPtr> manifests = takeManifests(snapshot);
    if (manifests.empty())
      throw InputError("nothing to count: give --podspec FILE, or name a workload, such as deploy/web");
    return manifests;
  }
  api::Snapshot podspec = readFiles(invocation, kPodspec);
  std::vector<api::ObjectPtr> subjects =
      takeAllBut(podspec, [](const api::ObjectPtr& object) { return !world::makesPods(*object); });
  if (subjects.empty()) throw InputError(concat(invocation.value(kPodspec), ": holds no pod and no workload"));
  load::overlay(snapshot, podspec);
  return subjects;
}

void addNamed(const Session& session, std::vector<api::ObjectPtr>& objects) {
  for (const std::string& typed : analysis::joinedWithKind(session.invocation().arguments)) {
    const std::vector<api::ObjectPtr> named =
        analysis::objectsNamed(session.cluster(), typed, session.chosenNamespace());
    objects.insert(objects.end(), named.begin(), named.end());
  }
}

void keepCountable(Session& session, std::vector<api::ObjectPtr>& objects) {
  if (objects.size() > 1) {
    std::erase_if(objects, [&](const api::ObjectPtr& object) {
      if (api::as<api::DaemonSet>(object) == nullptr) return false;
      session.warn(Warning{"NotCounted", describe(*object) + " runs one pod on each node, and is left out"});
      return true;
    });
  }
  if (objects.empty()) throw InputError("nothing to count");
  for (const api::ObjectPtr& object : objects) {
    if (!object->stored && api::controllerSpecOf(*object) != nullptr)
      apiserver::validateWorkload(*object, session.cluster().release());
  }
}

void excludeNodes(Session& session) {
  Cluster& cluster = session.cluster();
  for (const NodeId node :
       world::chosenNodes(cluster, nodeChoices(session.invocation(), kExcludeNodes), "--exclude-nodes"))
    cluster.apply(removed(cluster.node(node)));
}

Exit runCapacity(const Invocation& invocation) {
  if (invocation.number(kMaxLimit) > 0 && invocation.number(kMaxLimit) < invocation.number(kAtLeast))
    throw InputError("--max-limit is below --at-least, which could then never pass");
  const std::optional<VersionChoice> version = versionAskedFor(invocation, kKubeVersion);
  api::Snapshot snapshot = readInputs(invocation);
  std::vector<api::ObjectPtr> objects = readSubjects(invocation, snapshot);
  Session& session = Session::open(invocation, std::move(snapshot), version);
  Cluster& cluster = session.cluster();
  addNamed(session, objects);
  keepCountable(session, objects);
  const auto subjects = analysis::subjectsOf(cluster, objects, invocation.has(kTogether));
  // Pods that are waiting already have the first claim on the room.
  session.settle();
  if (invocation.has(kExcludeNodes)) excludeNodes(session);

  std::vector<outcome::Capacity> all;
  for (const analysis::CapacitySubject& subject : subjects) {
    Warnings warnings;
    all.push_back(analysis::measureCapacity(session.settings(), cluster, session.gaps(), subject,
                                            invocation.number(kMaxLimit), warnings));
    session.warn(warnings);
  }
  printResults(
      invocation,
      {.printText = [&](Page& page, bool wide) { render::printCapacity(page, all, session.basis(), wide); },
       .writeData = [&](doc::Writer& out) { render::writeCapacity(out, all, session.basis(), session.warnings()); }});
  const auto tooFew =
      std::ranges::find_if(all, [&](const outcome::Capacity& one) { return one.copies < invocation.number(kAtLeast); });
  if (tooFew == all.end()) return Exit::Done;
  invocation.err.page().paragraph({concat("--at-least ", invocation.number(kAtLeast), ": ", tooFew->subject,
                                          " has room for ", withCommas(tooFew->copies)),
                                   Style::Bad});
  return Exit::Difference;
}

}  // namespace

Command capacityCommand() {
  return {
      .name = "capacity",
      .summary = "Count how many more of a pod, a workload or a gang fit, where, and what stops the next",
      .description =
          "Settles the pending pods, then admits and schedules copies until one fails. No copy preempts. A pod of a "
          "gang is counted in whole gangs.\n"
          "With neither a NAME nor --podspec, it counts the manifests among the -f files.",
      .argument = {.name = "NAME",
                   .value = Value::Pod,
                   .repeatable = true,
                   .help = "A pod of the snapshot, or a workload such as deploy/web, sts/db or podgroup/train"},
      .flags = Flags{kPodspec, kMaxLimit, kAtLeast, kExcludeNodes, kTogether} + clusterFlags() + liveFlags() +
               Flags{kPlainOutput},
      .examples = {{"How many of this pod fit?", "kschedctl capacity --podspec pod.yaml -f cluster.yaml"},
                   {"How far can it scale without one zone?",
                    "kschedctl capacity deploy/web -f cluster.yaml --remove-nodes topology.kubernetes.io/zone=b"}},
      .exitsWithOne = "fewer copies fit than --at-least",
      .run = runCapacity,
  };
}

}  // namespace ksched::commands
