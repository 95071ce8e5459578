#include "framework/scoring.h"

#include <algorithm>
#include <optional>

#include "api/object.h"
#include "base/hash.h"
#include "base/maps.h"
#include "framework/plugin.h"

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

// Weighs the scores and adds them to the totals, unless one is out of range, which it returns.
std::optional<std::int64_t> addWeighted(std::span<std::int64_t> scores, std::int64_t weight,
                                        std::span<std::int64_t> totals) {
  // Without a branch for each node: a score that is too high or too low sets the sign of one of these.
  std::uint64_t any = 0, headroom = 0;
  for (const std::int64_t score : scores) {
    any |= static_cast<std::uint64_t>(score);
    headroom |= std::uint64_t{kMaxNodeScore} - static_cast<std::uint64_t>(score);
  }
  if (((any | headroom) >> 63) != 0)
    return *std::ranges::find_if(scores, [](std::int64_t score) { return score < 0 || score > kMaxNodeScore; });
  if (any == 0) return std::nullopt;
  if (weight != 1) {
    for (std::int64_t& score : scores) score *= weight;
  }
  for (std::size_t i = 0; i < scores.size(); ++i) totals[i] += scores[i];
  return std::nullopt;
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

    const std::optional<std::int64_t> invalid =
        addWeighted(scores, profile.scoreWeights.at(plugin->name), decision.totals);
    if (invalid && laterError.empty()) laterError = rangeError(*plugin, *invalid);
    decision.scores.push_back({plugin->name, std::exchange(scores, {})});
  }
  return laterError;
}

std::vector<NodeId> bestNodes(const Decision& decision) {
  if (decision.totals.empty()) return decision.feasible;
  const std::int64_t top = std::ranges::max(decision.totals);
  std::vector<NodeId> best(decision.feasible.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < best.size(); ++i) {
    best[count] = decision.feasible[i];
    count += decision.totals[i] == top ? 1 : 0;
  }
  best.resize(count);
  return best;
}

TieRank::TieRank(const Cycle& cycle)
    : cluster_(cycle.cluster), seed_(cycle.seed + std::hash<api::NamespacedName>()(cycle.pod.key())) {
  if (cycle.profile.tieChoices) chosen_ = entryOrEmpty(*cycle.profile.tieChoices, cycle.pod.key());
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
