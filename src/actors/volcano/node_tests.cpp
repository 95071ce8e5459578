#include "actors/volcano/node_tests.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <tuple>

#include "api/config.h"
#include "api/plugin_args.h"
#include "api/volcano.h"
#include "api/well_known.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/occupancy.h"
#include "cluster/resources.h"
#include "framework/filter.h"
#include "framework/profile.h"
#include "framework/scoring.h"
#include "outcome/status.h"
#include "release/embedded.h"
#include "release/version.h"
#include "scheduler/configure.h"

namespace ksched::volcano {

namespace {

const Plugin* pluginNamed(const Profile& profile, std::string_view name) {
  const auto found = std::ranges::find_if(profile.plugins, [&](const auto& plugin) { return plugin->name == name; });
  return found != profile.plugins.end() ? found->get() : nullptr;
}

scheduler::Scheduler embeddedScheduler(const Cluster& cluster, const release::Release& release) {
  api::SchedulerConfig config;
  api::PluginArgs& args = config.profiles[0].args;
  args.balancedAllocation.resources.push_back({Symbol("nvidia.com/gpu")});
  args.interPodAffinity.hardPodAffinityWeight = 0;
  api::ProfileConfig packing = config.profiles[0];
  packing.schedulerName = api::kVolcanoScheduler;
  packing.args.nodeResourcesFit.strategy = api::ScoringStrategy::MostAllocated;
  config.profiles.push_back(std::move(packing));
  Warnings unheard;
  return scheduler::configure(&config, cluster, release, {}, unheard);
}

}  // namespace

Plugins::Plugins(const Cluster& cluster, const Config& config, std::uint64_t seed)
    : release(release::kVersionInVolcano), scheduler(embeddedScheduler(cluster, release)) {
  scheduler.seed = seed;
  for (const auto& [name, setting] : {std::pair("NodeUnschedulable", ""),
                                      {"NodeAffinity", "predicate.NodeAffinityEnable"},
                                      {"TaintToleration", "predicate.TaintTolerationEnable"},
                                      {"NodePorts", "predicate.NodePortsEnable"},
                                      {"InterPodAffinity", "predicate.PodAffinityEnable"},
                                      {"NodeVolumeLimits", "predicate.NodeVolumeLimitsEnable"},
                                      {"VolumeZone", "predicate.VolumeZoneEnable"},
                                      {"PodTopologySpread", "predicate.PodTopologySpreadEnable"},
                                      {"VolumeBinding", "predicate.VolumeBindingEnable"},
                                      {"DynamicResources", "predicate.DynamicResourceAllocationEnable"}}) {
    if (config.has("predicates") && config.argument("predicates", setting) != "false")
      filters.push_back(pluginNamed(scheduler.profiles[0], name));
  }
  struct Score {
    const char* setting;
    const char* plugin;
    double weight;
  };
  for (const auto& [setting, name, usual] : {Score{"leastrequested", "NodeResourcesFit", 1},
                                             {"mostrequested", "NodeResourcesFit", 0},
                                             {"balancedresource", "NodeResourcesBalancedAllocation", 1},
                                             {"nodeaffinity", "NodeAffinity", 2},
                                             {"podaffinity", "InterPodAffinity", 2},
                                             {"tainttoleration", "TaintToleration", 3},
                                             {"imagelocality", "ImageLocality", 1},
                                             {"podtopologyspread", "PodTopologySpread", 2}}) {
    const double weight = config.has("nodeorder") ? config.number("nodeorder", concat(setting, ".weight"), usual) : 0;
    if (weight != 0)
      scores.emplace_back(pluginNamed(scheduler.profiles[std::string_view(setting) == "mostrequested" ? 1 : 0], name),
                          weight);
  }
}

NodeTest::NodeTest(const Session& session, Plugins& plugins, const Member& member)
    : session_(session),
      plugins_(plugins),
      member_(member),
      cycle_({session.cluster, plugins.scheduler.profiles[0], scheduler::kClockStart, plugins.scheduler.seed,
              &plugins.release},
             member.id),
      testsPredicates_(session.config.has("predicates")) {
  for (const Plugin* plugin : plugins.filters) {
    Effects unused;
    Prepared prepared = plugin->prepareFilter(cycle_, unused);
    if (!prepared.status.ok()) {
      earlyFailure_ = concat("plugin ", plugin->name, " pre-predicates failed ", prepared.status.message());
      return;
    }
    if (prepared.filter) cycle_.filters.push_back({plugin, std::move(prepared.filter)});
  }
}

NodeVerdict NodeTest::predicates(NodeId node) const {
  NodeVerdict verdict;
  const Occupancy& occupancy = session_.cluster.occupancy(node);
  if (testsPredicates_ && std::ssize(occupancy.pods) >= session_.cluster.allocatable(node).pods)
    verdict.reasons.emplace_back("node(s) pod number exceeded");
  for (const Cycle::ActiveFilter& active : cycle_.filters) {
    const Verdict answer = active.filter->check(node, occupancy);
    if (answer.ok()) continue;
    verdict.reasons.push_back(join(active.filter->reasons(answer), ", "));
    verdict.isUnresolvable = answer.code != Code::Unschedulable;
    if (verdict.isUnresolvable) break;
  }
  return verdict;
}

NodeVerdict NodeTest::test(NodeId node) const {
  const Symbol lacks = session_.lackOn(node, member_, false);
  return lacks.empty() ? predicates(node) : NodeVerdict{lacks};
}

std::size_t NodeTest::nodesToFind(std::size_t nodes) {
  constexpr std::size_t kFewest = 100;
  const std::size_t percent = std::max<std::size_t>(50 - std::min<std::size_t>(nodes / 125, 50), 5);
  return std::max(nodes * percent / 100, kFewest);
}

void NodeTest::addPacking(const std::vector<NodeId>& nodes, std::vector<double>& totals) const {
  const Config& config = session_.config;
  std::vector<Symbol> names{api::kCpu, api::kMemory};
  for (const std::string_view name : split(config.argument("binpack", "binpack.resources"), ","))
    names.emplace_back(trimmed(name));
  const Resources& wants = session_.cluster.footprint(member_.id).requests;
  std::vector<std::pair<Symbol, double>> weights;
  double sum = 0;
  for (const Symbol name : names) {
    const double weight = config.number(
        "binpack", concat(name == api::kCpu || name == api::kMemory ? "binpack." : "binpack.resources.", name), 1);
    if (wants.get(name) > 0) sum += weights.emplace_back(name, weight < 0 ? 1 : weight).second;
  }
  const double scale = 100 * config.number("binpack", "binpack.weight", 1);
  for (std::size_t i = 0; i < nodes.size() && sum > 0; ++i) {
    double score = 0;
    bool overflows = false;
    for (const auto& [name, weight] : weights) {
      const auto size = static_cast<double>(session_.cluster.allocatable(nodes[i]).get(name));
      const double filled =
          size - static_cast<double>(session_.idleOn(nodes[i]).get(name)) + static_cast<double>(wants.get(name));
      overflows = overflows || (weight > 0 && size > 0 && filled > size);
      if (size > 0) score += filled * weight / size;
    }
    if (!overflows) totals[i] += score / sum * scale;
  }
}

std::vector<double> NodeTest::scoresOf(const std::vector<NodeId>& nodes) const {
  std::vector<double> totals(nodes.size());
  std::vector<std::int64_t> scores;
  for (const auto& [plugin, weight] : plugins_.scores) {
    scores.assign(nodes.size(), 0);
    if (plugin->score(cycle_, nodes, scores).skipped) continue;
    for (std::size_t i = 0; i < nodes.size(); ++i) totals[i] += weight * static_cast<double>(scores[i]);
  }
  if (session_.config.has("binpack")) addPacking(nodes, totals);
  return totals;
}

std::vector<NodeId> NodeTest::ranked(const std::vector<NodeId>& nodes) const {
  const std::vector<double> totals = scoresOf(nodes);
  std::vector<std::size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  const TieRank tieRank(cycle_);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-totals[i], tieRank(nodes[i])); });
  std::vector<NodeId> sorted;
  sorted.reserve(order.size());
  for (const std::size_t i : order) sorted.push_back(nodes[i]);
  return sorted;
}

NodeId NodeTest::best(const std::vector<NodeId>& nodes) const {
  const std::vector<double> totals = scoresOf(nodes);
  const TieRank tieRank(cycle_);
  std::size_t top = 0;
  std::uint64_t topRank = UINT64_MAX;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (totals[i] < totals[top]) continue;
    const std::uint64_t rank = tieRank(nodes[i]);
    if (totals[i] > totals[top] || rank < topRank) std::tie(top, topRank) = std::pair(i, rank);
  }
  return nodes[top];
}

}  // namespace ksched::volcano
