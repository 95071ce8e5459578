#include "analysis/capacity/capacity.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "actors/autoscalers/autoscalers.h"
#include "actors/controllers/blueprint.h"
#include "actors/controllers/daemon_pods.h"
#include "actors/kueue/advice.h"
#include "actors/kueue/decision.h"
#include "actors/kueue/jobs.h"
#include "actors/scale_up/plan.h"
#include "actors/volcano/run.h"
#include "analysis/gangs/volcano_groups.h"
#include "api/kueue.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/progress.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "framework/pipeline.h"
#include "framework/placement.h"
#include "outcome/pod_outcome.h"
#include "scheduler/config/configured.h"
#include "scheduler/gangs/gang_plugins.h"
#include "world/scenario.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

constexpr std::int64_t kCopiesAlwaysScored = 1000;

// The copies would join the gang that they are copies of, so the minimum is enforced here and not by its plugin.
scheduler::Scheduler withoutGangPlugins(scheduler::Scheduler scheduler, const release::Release& release) {
  for (Profile& profile : scheduler.profiles) scheduler::removeGangPlugins(profile, release);
  return scheduler;
}

// Whether a pod on one node changes no verdict on another.
bool filtersEachNodeAlone(const Cycle& cycle) {
  constexpr auto kLocal =
      std::to_array<std::string_view>({"NodeUnschedulable", "NodeName", "TaintToleration", "NodeAffinity", "NodePorts",
                                       "NodeResourcesFit", "NodeDeclaredFeatures"});
  return std::all_of(cycle.filters.begin(), cycle.filters.end(),
                     [&](const auto& active) { return contains(kLocal, active.plugin->name.text()); });
}

class CopyPlacer {
 public:
  CopyPlacer(const actors::Settings& world, Cluster& cluster, Warnings& warnings, const Gaps& gaps)
      : scheduler_(withoutGangPlugins(withVolcanoProfile(*world.scheduler), cluster.release())),
        autoscales_(world.autoscale && autoscalers::runIn(cluster)),
        cluster_(cluster),
        server_(cluster, warnings),
        gaps_(gaps) {}

  struct Copy {
    std::vector<Symbol> nodes;  // of the pods that fit
    std::optional<outcome::PodOutcome> firstFailure;
  };

  // It gives up once the minimum is out of reach.
  Copy placeCopy(const CapacitySubject& subject) {
    Copy copy;
    std::int64_t mayFail = subject.size() - subject.minimum;
    for (const CapacitySubject::Role& role : subject.roles) {
      for (std::int64_t i = 0; i < role.replicas && mayFail >= 0; ++i) {
        outcome::PodOutcome pod = placePod(role);
        if (pod.result == outcome::Result::Scheduled) {
          copy.nodes.push_back(pod.node);
          continue;
        }
        if (!copy.firstFailure) copy.firstFailure = std::move(pod);
        --mayFail;
      }
    }
    return copy;
  }

  // Equal pods that each node judges alone fill every node alike in any order, so scoring can be left out.
  void stopScoringIfOrderIsMoot() {
    if (!eachNodeAlone_) return;
    for (Profile& profile : scheduler_.profiles) {
      for (const Point point : {Point::PreScore, Point::Score})
        profile.enabled.at(static_cast<std::size_t>(point)).clear();
    }
  }

  bool partial() const { return partial_; }

 private:
  outcome::PodOutcome placePod(const CapacitySubject::Role& role) {
    api::NamespacedName key{role.blueprint.pod.metadata.ns};
    do {
      key.name = Symbol(concat(role.name, "-copy-", ++made_));
    } while (cluster_.podId(key));
    api::Pod wanted = role.blueprint.podNumbered(made_, key.name);
    if (wanted.hasNode()) controllers::pinToNode(wanted, std::exchange(wanted.spec.nodeName, {}));
    if (volcano::isVolcanos(wanted)) {
      server_.warn({"NotModelled",
                    "for Volcano's pods, capacity counts the room on the nodes, and not the share of their queue"});
      partial_ = true;
    }
    const bool needsQuota = kueue::queueAlone(cluster_, wanted);
    std::string refusal = controllers::create(server_, role.blueprint, std::move(wanted));
    if (!refusal.empty()) return {.key = key, .result = outcome::Result::Refused, .message = std::move(refusal)};

    const PodId id = cluster_.podId(key);
    partial_ = partial_ || apiserver::restsOnGuess(cluster_, cluster_.pod(id));
    if (std::string held = needsQuota ? whyKueueHolds(id) : ""; !held.empty())
      return {.key = key, .result = outcome::Result::Gated, .message = std::move(held)};
    Symbol node = bindIfItFits(id);
    if (node.empty() && grewFor(id)) node = bindIfItFits(id);
    return node.empty() ? failureOf(id) : outcome::PodOutcome{.result = outcome::Result::Scheduled, .node = node};
  }

  std::string whyKueueHolds(PodId id) {
    for (const Warning& warning : world::settle(cluster_, {}).warnings) server_.warn(warning);
    if (const std::optional<kueue::Advice> held = kueue::adviceFor(cluster_, cluster_.pod(id)))
      return "Kueue holds it: " + held->cause;
    const api::KueueWorkload* workload = kueue::workloadOf(cluster_, cluster_.pod(id));
    const auto* decision =
        workload != nullptr ? cluster_.find<kueue::Decision>(workload->metadata.ns, workload->metadata.name) : nullptr;
    return decision != nullptr && !decision->preempts.empty() ? "Kueue admits it only by preempting another Workload"
                                                              : "";
  }

  bool grewFor(PodId id) {
    // As many as Kubernetes supports. A pool without limits has no other end.
    constexpr std::size_t kMostNodes = 5000;
    if (!autoscales_ || cluster_.nodeCount() >= kMostNodes) return false;
    const scale_up::Plan plan = autoscalers::forecast(cluster_, {.pods = {id}, .wantsNodes = true});
    for (const Warning& warning : plan.warnings) server_.warn(warning);
    partial_ = partial_ || plan.pods.at(id).partial;
    cluster_.applyAll(plan.joining);
    return !plan.joining.empty();
  }

  // The whole cycle, preemption included, which bindIfItFits() spares the many that fit.
  outcome::PodOutcome failureOf(PodId id) {
    const Transaction transaction(cluster_);
    const scheduler::Attempt attempt = scheduler::attemptAlone(scheduler_, cluster_, id, outcome::Detail::Brief);
    if (attempt.decision.cycle) note(*attempt.decision.cycle);
    const Warnings gaps = gaps_.affecting(cluster_, cluster_.pod(id), attempt.outcome);
    for (const Warning& gap : gaps) server_.warn(gap);
    partial_ = partial_ || !gaps.empty();
    return attempt.outcome;
  }

  Symbol bindIfItFits(PodId id) {
    const Profile* profile = scheduler_.profileFor(cluster_.pod(id));
    if (profile == nullptr) return {};
    const Context context{cluster_, *profile, scheduler::kClockStart, scheduler_.seed};
    Effects unused;
    if (runPreEnqueue(context, id, unused).code != Code::Success) return {};
    Decision decision = runCycle(context, id, {.runPostFilter = false, .runPermit = false});
    if (decision.result != outcome::Result::Scheduled) return {};
    note(*decision.cycle);
    eachNodeAlone_ = eachNodeAlone_ && filtersEachNodeAlone(*decision.cycle);
    placeAsDecided(cluster_, decision, Placed::Bound);
    return cluster_.nodeName(decision.node);
  }

  // Only the first cycle with warnings is heard: each copy would say the same under its own name.
  void note(const Cycle& cycle) {
    if (!warned_) {
      for (const Warning& warning : cycle.warnings) server_.warn(warning);
      warned_ = !cycle.warnings.empty();
    }
    partial_ = partial_ || warned_ || cycle.profile.partial;
  }

  scheduler::Scheduler scheduler_;
  bool autoscales_;
  Cluster& cluster_;
  apiserver::ApiServer server_;
  const Gaps& gaps_;
  std::int64_t made_ = 0;
  bool eachNodeAlone_ = true;
  bool partial_ = false;
  bool warned_ = false;
};

}  // namespace

outcome::Capacity measureCapacity(const actors::Settings& world, Cluster& cluster, const Gaps& gaps,
                                  const CapacitySubject& subject, std::int64_t mostCopies, Warnings& warnings) {
  outcome::Capacity capacity{.subject = subject.name, .unit = subject.unit, .podsPerCopy = subject.size()};
  const std::int64_t ceiling = controllers::kMostNewPods / subject.size();
  const std::int64_t limit = mostCopies == 0 ? ceiling : std::min(mostCopies, ceiling);
  const Transaction transaction(cluster);
  CopyPlacer placer(world, cluster, warnings, gaps);
  Progress progress("Placing copies", 0);
  std::map<Symbol, std::int64_t, ByText> podsByNode;
  for (; capacity.copies < limit; ++capacity.copies) {
    if (capacity.copies == kCopiesAlwaysScored && mostCopies == 0 && subject.size() == 1)
      placer.stopScoringIfOrderIsMoot();
    auto [nodes, failure] = placer.placeCopy(subject);
    if (failure && std::ssize(nodes) < subject.minimum) {
      capacity.next = std::move(*failure);
      capacity.placedOfNext = std::ssize(nodes);
      break;
    }
    for (const Symbol node : nodes) ++podsByNode[node];
    progress.advance(1);
  }
  capacity.limitReached = capacity.copies == limit;
  capacity.podsByNode.assign(podsByNode.begin(), podsByNode.end());
  capacity.partial = placer.partial() || !gaps.general().empty();
  return capacity;
}

}  // namespace ksched::analysis
