#include "framework/scoring.h"

#include <algorithm>

#include "base/hash.h"

namespace ksched {
namespace {

std::string scoringError(const Plugin& plugin, const Scored& scored, Scored::Step step) {
  const std::string name = goQuoted(plugin.name.text());
  return step == Scored::Step::PreScore
             ? concat("running PreScore plugin ", name, ": ", scored.error)
             : concat("running Score plugins: plugin ", name, " failed with: ", scored.error);
}

std::string rangeError(const Plugin& plugin, std::int64_t score) {
  return concat("applying score defaultWeights on Score plugins: plugin ", goQuoted(plugin.name.text()),
                " returns an invalid score ", score, ", it should in the range of [0, 100] after normalizing");
}

// Of the plugins that are enabled at PreScore and not at Score.
std::string errorOfLonePreScores(const Decision& decision) {
  const Profile& profile = decision.cycle->profile;
  for (const Plugin* plugin : profile.at(Point::PreScore)) {
    if (profile.runs(Point::Score, *plugin)) continue;
    std::vector<std::int64_t> unused(decision.feasible.size());
    const Scored scored = plugin->score(*decision.cycle, decision.feasible, unused);
    if (!scored.error.empty() && scored.failedStep == Scored::Step::PreScore) {
      return scoringError(*plugin, scored, scored.failedStep);
    }
  }
  return "";
}

}  // namespace

std::string scoreNodes(Decision& decision) {
  const Cycle& cycle = *decision.cycle;
  const Profile& profile = cycle.profile;
  const std::size_t count = decision.feasible.size();
  decision.totals.assign(count, 0);
  decision.scores.reserve(profile.at(Point::Score).size());

  // Every PreScore runs before any Score, so its errors come first.
  if (std::string error = errorOfLonePreScores(decision); !error.empty()) return error;
  std::string laterError;
  std::vector<std::int64_t> scores;
  for (const Plugin* plugin : profile.at(Point::Score)) {
    scores.resize(count);
    const Scored scored = plugin->score(cycle, decision.feasible, scores);
    if (!scored.error.empty()) {
      if (scored.failedStep == Scored::Step::PreScore && profile.runs(Point::PreScore, *plugin)) {
        return scoringError(*plugin, scored, Scored::Step::PreScore);
      }
      if (laterError.empty()) laterError = scoringError(*plugin, scored, Scored::Step::Score);
    }
    if (scored.skipped) continue;

    const std::int64_t weight = profile.scoreWeights.at(plugin->name);
    for (std::size_t i = 0; i < count; ++i) {
      if (static_cast<std::uint64_t>(scores[i]) > kMaxNodeScore) [[unlikely]] {
        if (laterError.empty()) laterError = rangeError(*plugin, scores[i]);
        continue;
      }
      scores[i] *= weight;
      decision.totals[i] += scores[i];
    }
    decision.scores.push_back({plugin->name, std::exchange(scores, {})});
  }
  return laterError;
}

std::vector<NodeId> bestNodes(const Decision& decision) {
  if (decision.totals.empty()) return decision.feasible;
  const std::int64_t top = *std::max_element(decision.totals.begin(), decision.totals.end());
  std::vector<NodeId> best;
  for (std::size_t i = 0; i < decision.feasible.size(); ++i) {
    if (decision.totals[i] == top) best.push_back(decision.feasible[i]);
  }
  return best;
}

std::uint64_t tieRank(const Cycle& cycle, NodeId node) {
  if (const auto& choices = cycle.profile.tieChoices) {
    const auto chosen = choices->find(cycle.pod.key());
    if (chosen != choices->end() && chosen->second == cycle.cluster.nodeName(node)) return 0;
  }
  return mix(cycle.seed + std::hash<api::NamespacedName>()(cycle.pod.key()), cycle.cluster.nodeName(node).hash());
}

void normalizeToHighest(std::span<std::int64_t> scores, bool reverse) {
  std::int64_t highest = 0;
  for (const std::int64_t score : scores) highest = std::max(highest, score);
  if (highest == 0) {
    if (reverse) std::fill(scores.begin(), scores.end(), kMaxNodeScore);
    return;
  }
  for (std::int64_t& score : scores) {
    score = kMaxNodeScore * score / highest;
    if (reverse) score = kMaxNodeScore - score;
  }
}

}  // namespace ksched
