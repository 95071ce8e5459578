#include "framework/pipeline.h"

#include <algorithm>
#include <cstdint>

#include "base/lists.h"
#include "framework/histogram.h"
#include "framework/prefilter.h"
#include "framework/scoring.h"
#include "framework/search.h"
#include "framework/trial.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

using outcome::Result;
using release::Behaviour;

constexpr Duration kLongestPermitWait = minutes(15);

// Each step returns false once the decision is final.
class CycleRun {
 public:
  CycleRun(Decision& decision, CycleOptions options)
      : decision_(decision), cycle_(*decision.cycle), cluster_(cycle_.cluster), options_(options) {}

  void run() {
    if (cluster_.nodeCount() == 0) {
      decision_.message = "no nodes available to schedule pods";
      decision_.nominate = Symbol();
    } else if (findNodes()) {
      if (decision_.feasible.empty()) {
        diagnose();
        postFilter();
      } else if (chooseNode() && reserve()) {
        permit();
      }
    }
  }

 private:
  bool fail(std::string error) {
    decision_.result = Result::Error;
    decision_.message = std::move(error);
    decision_.nominate = Symbol();
    return false;
  }

  bool findNodes() {
    Failure& failure = decision_.failure;
    PreFiltered prepared = runPreFilter(cycle_, decision_.effects);
    failure.narrowedBy = std::move(prepared.narrowedBy);
    if (prepared.status.rejected()) {
      failure.preFilter = std::move(prepared.status);
      return true;
    }
    if (!prepared.status.ok()) return fail(stepError("PreFilter", prepared.status));

    std::optional<Rejection> ofNominated;
    if (const NodeId nominated = cluster_.nodeId(cycle_.pod.status.nominatedNodeName)) {
      ofNominated = Trial(cycle_, nominated).check();
      if (!ofNominated) {
        decision_.feasible = {nominated};
        return true;
      }
      if (ofNominated->verdict.code == Code::Error) ofNominated.reset();
    }
    if (!prepared.onlyNodes) return search(cluster_.nodeOrder(), ofNominated);

    std::vector<NodeId> named;
    failure.onlyNodes.emplace();
    for (const Symbol name : *prepared.onlyNodes) {
      if (const NodeId node = cluster_.nodeId(name)) {
        named.push_back(node);
        failure.onlyNodes->insert(node);
      } else if (!cycle_.release.has(Behaviour::MissingNarrowedNodeIsIgnored)) {
        return fail(concat("nodeinfo not found for node name ", goQuoted(name.text())));
      }
    }
    return search(named, ofNominated);
  }

  bool search(std::span<const NodeId> nodes, const std::optional<Rejection>& ofNominated) {
    Search found = findFeasibleNodes(cycle_, nodes);
    if (ofNominated && std::none_of(found.rejections.begin(), found.rejections.end(),
                                    [&](const Rejection& known) { return known.node == ofNominated->node; })) {
      found.rejections.push_back(*ofNominated);
    }
    const std::size_t processed = found.feasible.size() + found.rejections.size();
    if (const std::size_t next = (cluster_.searchStart() + processed) % cluster_.nodeCount();
        next != cluster_.searchStart()) {
      decision_.effects.edits.emplace_back(SetSearchStart{next});
    }
    if (found.error) return fail(statusOf(cycle_, *found.error).message());
    decision_.feasible = std::move(found.feasible);
    decision_.failure.rejections = std::move(found.rejections);
    return true;
  }

  void diagnose() {
    Failure& failure = decision_.failure;
    std::vector<Symbol>& blamed = decision_.unschedulablePlugins;
    if (cycle_.release.has(Behaviour::NarrowingPluginIsBlamed)) blamed = failure.narrowedBy;
    if (failure.preFilter.rejected()) {
      if (!failure.preFilter.plugin.empty()) blamed.push_back(failure.preFilter.plugin);
      failure.message = noNodeMessage(cluster_.nodeCount(), failure.preFilter.message());
    } else {
      std::vector<char> rejects(cycle_.filters.size());
      for (const Rejection& rejection : failure.rejections) rejects[rejection.filter] = 1;
      for (std::size_t i = 0; i < rejects.size(); ++i) {
        if (rejects[i] != 0) blamed.push_back(cycle_.filters[i].plugin->name);
      }
      Histogram histogram;
      histogram.add(cycle_, failure.rejections);
      if (failure.onlyNodes && cycle_.release.has(Behaviour::NarrowedOutNodesAreInMessage)) {
        histogram.add(narrowedOutStatus(failure).message(), cluster_.nodeCount() - failure.rejections.size());
      }
      failure.message = histogram.message(cluster_.nodeCount());
    }
    sortUnique(blamed, ByText());
    decision_.message = failure.message;
  }

  void postFilter() {
    const std::vector<const Plugin*>& plugins = cycle_.profile.at(Point::PostFilter);
    if (plugins.empty()) decision_.nominate = Symbol();
    if (!options_.runPostFilter) return;
    std::vector<std::string> reasons;
    for (const Plugin* plugin : plugins) {
      PostFilterResult result = plugin->postFilter(cycle_, decision_.failure, decision_.effects);
      if (result.status.code != Code::Unschedulable) {
        reasons = *result.status.reasons;
        decision_.nominate = result.nominate;
        decision_.victims = std::move(result.victims);
        break;
      }
      if (result.nominate) decision_.nominate = result.nominate;
      reasons.insert(reasons.end(), result.status.reasons.begin(), result.status.reasons.end());
    }
    for (const auto& plugin : cycle_.profile.plugins)
      plugin->afterPostFilter(cycle_, decision_.failure, decision_.effects);
    decision_.postFilterMsg = join(reasons, ", ");
    if (!decision_.postFilterMsg.empty()) decision_.message += ' ' + decision_.postFilterMsg;
  }

  bool chooseNode() {
    if (decision_.feasible.size() > 1) {
      if (std::string error = scoreNodes(decision_); !error.empty()) return fail(std::move(error));
    }
    const TieRank tieRank(cycle_);
    std::uint64_t lowest = 0;
    for (const NodeId node : bestNodes(decision_)) {
      if (const std::uint64_t rank = tieRank(node); !decision_.node || rank < lowest) {
        lowest = rank;
        decision_.node = node;
      }
    }
    return true;
  }

  bool reserve() {
    for (const Plugin* plugin : cycle_.profile.at(Point::Reserve)) {
      Status status = plugin->reserve(cycle_, decision_.node, decision_.reservations);
      if (!status.ok()) return rejectLate("Reserve", *plugin, std::move(status));
    }
    decision_.result = Result::Scheduled;
    return true;
  }

  void permit() {
    if (!options_.runPermit) return;
    for (const Plugin* plugin : cycle_.profile.at(Point::Permit)) {
      PermitResult result = plugin->permit(cycle_, decision_.node, decision_.effects);
      if (result.status.ok()) continue;
      if (result.status.code != Code::Wait) {
        rejectLate("Permit", *plugin, std::move(result.status));
        return;
      }
      const Duration timeout = std::clamp(result.timeout, Duration{}, kLongestPermitWait);
      if (decision_.result == Result::Waiting && decision_.timeout <= timeout) continue;
      decision_.result = Result::Waiting;
      decision_.timeout = timeout;
      decision_.lateStatus = std::move(result.status);
      decision_.lateStatus.plugin = plugin->name;
    }
  }

  bool rejectLate(std::string_view step, const Plugin& plugin, Status status) {
    status.plugin = plugin.name;
    decision_.reservations.clear();
    decision_.lateStatus = std::move(status);
    if (!decision_.lateStatus.rejected()) return fail(stepError(step, decision_.lateStatus));
    decision_.result = Result::Unschedulable;
    decision_.message = lateRejectionMessage(decision_.lateStatus);
    decision_.unschedulablePlugins = {plugin.name};
    decision_.nominate = Symbol();
    return false;
  }

  static std::string stepError(std::string_view step, const Status& status) {
    return concat("running ", step, " plugin ", goQuoted(status.plugin.text()), ": ", status.message());
  }

  Decision& decision_;
  Cycle& cycle_;
  const Cluster& cluster_;
  CycleOptions options_;
};

}  // namespace

Decision runCycle(const Context& context, PodId pod, CycleOptions options) {
  Decision decision{std::make_unique<Cycle>(context, pod)};
  const Cycle& cycle = *decision.cycle;
  if (!cycle.pod.spec.resourceClaims.empty() && !cycle.release.has(release::Behaviour::DevicesAllocated)) {
    cycle.warn("NotModelled",
               "ResourceClaims are ignored, because Dynamic Resource Allocation is off in this release; if "
               "the cluster has it on, add --feature-gates DynamicResourceAllocation=true");
  }
  CycleRun(decision, options).run();
  return decision;
}

Status runPreEnqueue(const Context& context, PodId pod, Effects& effects) {
  for (const Plugin* plugin : context.profile.at(Point::PreEnqueue)) {
    if (Status status = plugin->preEnqueue(context, pod, effects); !status.ok()) {
      status.plugin = plugin->name;
      return status;
    }
  }
  return {};
}

}  // namespace ksched
