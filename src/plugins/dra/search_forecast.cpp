#include "plugins/dra/search_forecast.h"

#include <algorithm>
#include <optional>

#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

using Positions = std::vector<std::size_t>;  // in the list of candidates

// Gives each request devices of its own, moving earlier choices aside where that helps (bipartite matching).
class Seating {
 public:
  explicit Seating(std::size_t devices) : holders_(devices) {}

  bool seat(const Positions& choices) {
    std::vector<bool> tried(holders_.size());
    return seat(choices, tried);
  }

 private:
  bool seat(const Positions& choices, std::vector<bool>& tried) {
    auto chosen = std::find_if(choices.begin(), choices.end(), [&](std::size_t at) { return holders_[at] == nullptr; });
    if (chosen == choices.end()) {
      chosen = std::find_if(choices.begin(), choices.end(), [&](std::size_t at) {
        if (tried[at] || holders_[at] == &choices) return false;
        tried[at] = true;
        return seat(*holders_[at], tried);
      });
    }
    if (chosen == choices.end()) return false;
    holders_[*chosen] = &choices;
    return true;
  }

  std::vector<const Positions*> holders_;
};

// What one request could get if it were alone.
struct Prospect {
  Positions choices;                  // of the options that have enough
  std::optional<std::size_t> fewest;  // devices that such an option takes
  bool exclusive = true;
  std::size_t widestChoice = 0;
  std::size_t largestCount = 0;
};

class Forecaster {
 public:
  Forecaster(const Cluster& cluster, NodeId node, std::span<const Candidate> candidates)
      : idle_(cluster, node), candidates_(candidates) {}

  // False if the search might meet an error.
  bool survey(const Option& option, Prospect& prospect) const {
    if (option.wantsAll() && !option.constraints.empty()) return false;
    Positions choices;
    std::size_t selected = 0;
    bool shareable = false;
    for (std::size_t at = 0; at < candidates_.size(); ++at) {
      const PoolDevice& device = *candidates_[at].device;
      const Hurdle hurdle = idle_.hurdle(option, candidates_[at]);
      if (hurdle == Hurdle::SelectorFailed) return false;
      if (option.wantsAll() && idle_.countsTowardsAll(option, device)) ++selected;
      if (hurdle != Hurdle::None) continue;
      choices.push_back(at);
      shareable = shareable || idle_.isShareable(device);
    }
    const auto count =
        option.wantsAll() ? std::max<std::size_t>(selected, 1) : static_cast<std::size_t>(option.demand->count);
    const std::size_t together = largestGroup(option, choices);
    if (!option.wantsAll()) {
      prospect.widestChoice = std::max(prospect.widestChoice, together);
      prospect.largestCount = std::max(prospect.largestCount, count);
    }
    if (together < count && !shareable) return true;
    prospect.choices.insert(prospect.choices.end(), choices.begin(), choices.end());
    prospect.fewest = std::min(prospect.fewest.value_or(count), count);
    prospect.exclusive = prospect.exclusive && !shareable && !option.demand->adminAccess;
    return true;
  }

 private:
  // The most devices that agree on an attribute which they must match.
  std::size_t largestGroup(const Option& option, const Positions& choices) const {
    std::size_t bound = choices.size();
    for (const api::DeviceConstraint* constraint : option.constraints) {
      if (constraint->isDistinct()) continue;
      std::vector<const api::DeviceAttribute*> values;
      for (const std::size_t at : choices) values.push_back(constrainedAttribute(*constraint, *candidates_[at].device));
      std::size_t largest = 0;
      while (values.size() > largest) {
        const api::DeviceAttribute* sample = values.back();
        largest = std::max(largest, std::erase_if(values, [sample](const auto* value) { return *value == *sample; }));
      }
      bound = std::min(bound, largest);
    }
    return bound;
  }

  DevicePicker idle_;
  std::span<const Candidate> candidates_;
};

// The most ways to choose up to `count` of so many devices.
double waysToChoose(std::size_t devices, std::size_t count, bool ordered) {
  double ways = 1;
  double most = 1;
  for (std::size_t i = 0; i < std::min(devices, count); ++i) {
    ways *= static_cast<double>(devices - i) / static_cast<double>(ordered ? 1 : i + 1);
    most = std::max(most, ways);
  }
  return most;
}

}  // namespace

Forecast forecast(const Cluster& cluster, NodeId node, const Plan& plan, std::span<const Candidate> candidates) {
  const Forecaster forecaster(cluster, node, candidates);
  const bool ordered = cluster.release().has(release::Behaviour::DeviceSearchTriesEveryOrder);
  std::vector<Prospect> prospects(plan.requests.size());
  Seating seating(candidates.size());
  Forecast result;
  std::size_t seated = 0;
  for (std::size_t i = 0; i < prospects.size() && !result.hopeless; ++i) {
    Prospect& prospect = prospects[i];
    for (const Option& option : plan.requests[i]) {
      if (!forecaster.survey(option, prospect)) return {};
    }
    result.placements *=
        waysToChoose(std::min(prospect.widestChoice, candidates.size() - seated), prospect.largestCount, ordered);
    result.hopeless = !prospect.fewest;
    for (std::size_t n = 0; !result.hopeless && prospect.exclusive && n < *prospect.fewest; ++n, ++seated) {
      if (seated == kMostPicks) return {};
      result.hopeless = !seating.seat(prospect.choices);
    }
  }
  return result;
}

}  // namespace ksched::plugins::dra
