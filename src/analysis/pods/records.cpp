#include "analysis/pods/records.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "analysis/verify/scale_up_events.h"
#include "analysis/verify/verify.h"
#include "api/conventions.h"
#include "api/event.h"
#include "api/node.h"
#include "api/object.h"
#include "api/volume.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/edit.h"
#include "cluster/event_index.h"
#include "cluster/ids.h"
#include "cluster/snapshot_time.h"
#include "evidence/wording.h"
#include "outcome/pod_outcome.h"

namespace ksched::analysis {
namespace {

// A scheduler that runs answers within seconds.
constexpr Duration kLongestFirstWait = minutes(2);

// The newest event of each program.
void quoteEvents(const std::vector<const api::Event*>& events, std::vector<std::string>& out) {
  std::vector<Symbol> heard;
  for (const api::Event* event : events) {
    if (event->isFailedScheduling() || contains(heard, event->source)) continue;
    heard.push_back(event->source);
    out.push_back(concat(event->source.empty() ? Symbol("An event") : event->source, " says (", event->reason,
                         "): ", quoting(event->message)));
  }
}

std::vector<const api::PersistentVolumeClaim*> unboundClaimsOf(const Cluster& cluster, const api::Pod& pod) {
  std::vector<const api::PersistentVolumeClaim*> claims;
  for (const api::Volume& volume : pod.spec.volumes) {
    const auto* claim = cluster.find<api::PersistentVolumeClaim>(pod.metadata.ns, api::claimNameOf(pod, volume));
    if (claim != nullptr && claim->spec.volumeName.empty()) claims.push_back(claim);
  }
  return claims;
}

void explainOnNode(const Cluster& cluster, const api::Pod& pod, Explanation& out) {
  if (!pod.status.reason.empty()) {
    out.headline = concat(pod.ended() ? "has ended" : "is not running",
                          pod.hasNode() ? concat(" on ", pod.spec.nodeName) : "", " (", pod.status.reason, ')');
    out.cause = concat("its status says ", quoting(pod.status.message.text()));
  }
  const NodeId node = cluster.nodeId(pod.spec.nodeName);
  if (std::string down = node ? conditionSentence(cluster.node(node), "Ready") : ""; !down.empty())
    out.background.sentences.push_back(std::move(down));
  if (pod.status.phase != api::PodPhase::Pending) return;
  for (const api::PersistentVolumeClaim* claim : unboundClaimsOf(cluster, pod)) {
    const auto* type = cluster.find<api::StorageClass>(claim->className());
    if (type == nullptr || !type->waitsForConsumer() ||
        claim->metadata.annotations->contains(api::kSelectedNodeAnnotation))
      continue;
    out.cause = concat(
        "its claim ", claim->metadata.name,
        " waits for the scheduler to choose a node (WaitForFirstConsumer), but spec.nodeName skips the scheduler");
    out.background = {{concat("Put a nodeSelector on ", api::kHostnameLabel, " in the place of nodeName.")}};
  }
}

void noteSilence(const Cluster& cluster, const api::Pod& pod, Explanation& out) {
  const std::optional<Time> now = cluster.index<SnapshotTime>().now;
  if (!now || !pod.metadata.creationTimestamp || *now - *pod.metadata.creationTimestamp < kLongestFirstWait ||
      !pod.status.nominatedNodeName.empty())
    return;
  const std::string wait = counted((*now - *pod.metadata.creationTimestamp).nanos / minutes(1).nanos, "minute");
  out.background.sentences.push_back(
      concat("No scheduler has tried it in ", wait, ": see whether ", pod.schedulerName(), " runs."));
  if (out.outcome.result == outcome::Result::Scheduled)
    out.brief = concat("it fits, but no scheduler has tried it in ", wait);
}

void noteFargate(const Cluster& cluster, const api::Pod& pod, Explanation& out) {
  const auto isFargate = [&](NodeId node) { return api::isForOnePod(cluster.node(node)); };
  if (cluster.nodeCount() == 0 || pod.schedulerName() != api::kDefaultScheduler ||
      !std::ranges::all_of(cluster.nodeOrder(), isFargate))
    return;
  out.background.sentences.emplace_back(
      "Each node was made for one pod. On Fargate, a pod gets one only if a Fargate profile selects it when it is "
      "created, which gives it to fargate-scheduler.");
}

}  // namespace

std::vector<std::string> recordsOfClaim(const Cluster& cluster, const api::PersistentVolumeClaim& claim) {
  std::vector<std::string> sentences;
  const auto* type = cluster.find<api::StorageClass>(claim.className());
  const auto hasDriver = [type](const api::CsiNode* node) { return node->driver(type->provisioner) != nullptr; };
  const bool isCsi =
      type != nullptr && type->provisions() && type->provisioner.text().find('/') == std::string_view::npos;
  if (isCsi && claim.stored && cluster.has(api::CsiNode::kKind) &&
      std::ranges::none_of(cluster.all<api::CsiNode>(), hasDriver)) {
    sentences.push_back(
        concat("Claim ", claim.metadata.name, " needs the driver ", type->provisioner, ", which no node has."));
  }
  quoteEvents(cluster.index<EventIndex>().about(claim), sentences);
  return sentences;
}

void addRecords(const Cluster& cluster, const api::Pod& pod, Explanation& out) {
  if (!pod.pending()) return explainOnNode(cluster, pod, out);
  noteFargate(cluster, pod, out);
  if (!pod.stored) return;
  const api::Condition* condition = api::scheduledCondition(pod);
  std::vector<const api::Event*> events = cluster.index<EventIndex>().about(pod);
  // The forecast has said it more plainly.
  if (const auto& forecast = out.outcome.scaleUp; forecast && !forecast->partial)
    std::erase_if(events, [&](const api::Event* event) { return eventAgrees(*event, *forecast); });
  const auto failure = std::ranges::find_if(events, &api::Event::isFailedScheduling);
  const std::string_view recorded = condition != nullptr      ? condition->message.text()
                                    : failure != events.end() ? std::string_view((*failure)->message)
                                                              : "";
  const outcome::Result result = out.outcome.result;

  if (failedAtBinding(recorded) && result == outcome::Result::Scheduled) {
    out.headline = "finds a node, but cannot be bound to it";
    out.cause = out.brief = concat("the scheduler says ", quoting(recorded));
    out.stuck = true;
  } else if (!recorded.empty() && cluster.nodeCount() == 0) {
    out.headline = "is Pending";
    out.cause = out.brief = concat("its scheduler says ", quoting(recorded));
  } else if (!recorded.empty() && (result == outcome::Result::Skipped || out.outcome.partial) &&
             recorded != out.outcome.message) {
    out.background.sentences.insert(out.background.sentences.begin(),
                                    concat(pod.schedulerName(), " says: ", quoting(recorded)));
    if (result == outcome::Result::Skipped) out.brief = concat(pod.schedulerName(), " says ", quoting(recorded));
  } else if (condition == nullptr && events.empty() && result != outcome::Result::Gated &&
             result != outcome::Result::Skipped) {
    noteSilence(cluster, pod, out);
  }
  quoteEvents(events, out.background.sentences);
  if (result == outcome::Result::Scheduled && !out.stuck) return;
  for (const api::PersistentVolumeClaim* claim : unboundClaimsOf(cluster, pod))
    std::ranges::move(recordsOfClaim(cluster, *claim), std::back_inserter(out.background.sentences));
}

}  // namespace ksched::analysis
