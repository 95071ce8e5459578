#include "commands/steps/snapshot_checks.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/autoscalers/autoscalers.h"
#include "actors/cluster_autoscaler/cluster_autoscaler.h"
#include "analysis/gangs/volcano_groups.h"
#include "analysis/names/pod_names.h"
#include "base/maps.h"
#include "base/phrases.h"
#include "base/progress.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"
#include "commands/steps/flags.h"
#include "commands/steps/schedules.h"
#include "commands/steps/session.h"
#include "load/kinds.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/scale_up.h"
#include "outcome/section.h"
#include "outcome/status.h"
#include "snapshot/anonymize.h"
#include "snapshot/minimize.h"

namespace ksched::commands {
namespace {

constexpr const char* kPartial = "partial";

// A Session that prints no warnings, reports on every namespace, and does not outlive its use.
class QuietSession {
 public:
  QuietSession(const Invocation& invocation, api::Snapshot snapshot)
      : invocation_(quieted(invocation)), session_(Session::open(invocation_, std::move(snapshot), std::nullopt)) {}

  Session& operator*() { return session_; }
  Session* operator->() { return &session_; }

 private:
  Invocation quieted(const Invocation& loud) {
    Invocation quiet{.command = loud.command, .given = loud.given, .out = {&nowhere_}, .err = {&nowhere_}};
    quiet.given[kAllNamespaces.name] = {};
    return quiet;
  }

  std::ostream nowhere_{nullptr};
  Invocation invocation_;
  Session& session_;
};

// Of a workload's pending pods, the first stands for all.
api::NamespacedName pendingPodNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns) {
  std::vector<PodId> pods = analysis::podsNamed(cluster, typed, ns);
  sortByKey(cluster, pods);
  const api::Pod& first = cluster.pod(pods.front());
  if (!first.pending()) throw InputError(concat("--minimize: ", toString(first.key()), " is not waiting for a node"));
  const Owner owner = ownerOf(cluster, first);
  const auto isOther = [&](PodId id) { return ownerOf(cluster, cluster.pod(id)) != owner; };
  if (std::none_of(pods.begin(), pods.end(), isOther)) return first.key();
  std::vector<std::string> keys;
  for (const PodId id : pods) keys.push_back(toString(cluster.pod(id).key()));
  throw InputError(concat("--minimize: ", goQuoted(typed), " could be any of ", someOf(keys)));
}

std::string inShort(const outcome::ScaleUp& answer) {
  return concat(answer.by, ' ', nameOf(answer.result), ' ', answer.reason, answer.partial ? " partial" : "");
}

// Why the pod fares as it does, without the counts of nodes. Empty if it is not pending.
std::set<std::string> causeOf(const Invocation& invocation, const api::Snapshot& snapshot, api::NamespacedName key) {
  QuietSession session(invocation, snapshot);
  Cluster& cluster = session->cluster();
  const PodId id = cluster.podId(key);
  if (!id || !cluster.pod(id).pending()) return {};
  const Transaction untouched(cluster);
  outcome::Outcome alone;
  alone.pods.push_back(scheduler::attemptAlone(session->scheduler(), cluster, id, outcome::Detail::Full).outcome);
  analysis::answerForVolcano(session->scheduler(), cluster, alone);
  outcome::PodOutcome& pod = alone.pods[0];
  session->markGaps(pod);
  std::set<std::string> cause{concat(nameOf(pod.result), pod.preemption ? " preempts" : ""),
                              pod.partial ? kPartial : "", pod.diagnosis.preEnqueueMsg, pod.diagnosis.preFilterMsg};
  // The message starts with the number of nodes.
  if (pod.diagnosis.nodeToStatus.empty()) cause.insert(pod.message.substr(pod.message.find(':') + 1));
  if (pod.result == outcome::Result::Unschedulable && autoscalers::runIn(cluster))
    cause.insert(inShort(autoscalers::forecastFor(cluster, id).pods.at(id)));
  for (const Status& status : pod.diagnosis.nodeToStatus.values()) {
    for (const std::string& reason : *status.reasons) cause.insert(concat(status.plugin, ": ", reason));
  }
  return cause;
}

// By the key of a pod or of another entry of the Outcome, in words that hold no names.
using Answers = std::map<std::string, std::string>;

struct Verdicts {
  Answers results;
  Answers scaleUps;
};

Verdicts verdictsOf(Session& session) {
  const outcome::Outcome& outcome = scheduled(session, outcome::Detail::Ties, Mode::Each);
  Verdicts verdicts;
  for (const outcome::PodOutcome& pod : outcome.pods) {
    verdicts.results[toString(pod.key)] = concat(nameOf(pod.result), ' ', join(pod.diagnosis.unschedulablePlugins, ","),
                                                 ' ', pod.bestNodes.size(), pod.preemption ? " preempts" : "");
    if (pod.scaleUp) verdicts.scaleUps[toString(pod.key)] = inShort(*pod.scaleUp);
  }
  for (const auto& section : outcome.sections) {
    for (const outcome::Finding& finding : section->findings())
      verdicts.results[toString(finding.key)] += concat(' ', finding.noun, ' ', finding.result);
  }
  return verdicts;
}

// Empty if there is none.
std::string firstChanged(const Answers& before, const Answers& after, snapshot::Anonymized& renaming) {
  for (const auto& [key, answer] : before) {
    if (entryOrEmpty(after, renaming.renamedKey(key)) != answer) return key;
  }
  return "";
}

}  // namespace

api::Snapshot minimized(const Invocation& invocation, api::Snapshot source, std::string_view pod) {
  // What shows the version may go.
  pinVersion(source, versionShownBy(source));
  const api::NamespacedName key =
      pendingPodNamed(QuietSession(invocation, source)->cluster(), pod, chosenNamespace(invocation));
  const std::set<std::string> cause = causeOf(invocation, source, key);
  // If the source has all that the pod needs, then what is dropped opens no gap.
  if (!cause.contains(kPartial)) {
    source.listedKinds = load::servedKinds();
    source.cutKinds.clear();
  }
  Progress progress("Minimizing", 0);
  return snapshot::minimize(std::move(source), [&](const api::Snapshot& smaller) {
    progress.advance();
    return causeOf(invocation, smaller, key) == cause;
  });
}

api::Snapshot anonymized(const Invocation& invocation, api::Snapshot source) {
  const Verdicts before = [&] {
    QuietSession session(invocation, source);
    if (cluster_autoscaler::runsIn(session->cluster()))
      cluster_autoscaler::pinGroups(session->cluster(), source.objects);
    return verdictsOf(*session);
  }();
  std::string changed;
  for (const auto selectors : {snapshot::DeviceSelectors::Rename, snapshot::DeviceSelectors::Replace}) {
    snapshot::Anonymized result = snapshot::anonymize(source, selectors);
    // The image of the kube-scheduler pod may no longer show the version.
    pinVersion(result.snapshot, versionShownBy(source));
    const Verdicts after = verdictsOf(*QuietSession(invocation, result.snapshot));
    if (std::string pod = firstChanged(before.results, after.results, result); !pod.empty()) {
      changed = std::move(pod);
      continue;
    }
    // An autoscaler reads patterns in names, and Events, neither of which an anonymized snapshot can keep.
    if (const std::string pod = firstChanged(before.scaleUps, after.scaleUps, result); !pod.empty()) {
      invocation.warn({"ScaleUpChanged", concat("the anonymized snapshot keeps the scheduler's answer for ", pod,
                                                ", but not the autoscaler's")});
    }
    if (selectors == snapshot::DeviceSelectors::Replace) {
      invocation.warn(
          {"DeviceSelectorsReplaced", concat("device selectors are replaced by marks on the devices that they "
                                             "select: renaming their words would change the verdict of ",
                                             changed)});
    }
    return std::move(result.snapshot);
  }
  throw InputError(concat("--anonymize: renaming would change the verdict of ", changed, ", so nothing is saved"));
}

}  // namespace ksched::commands
