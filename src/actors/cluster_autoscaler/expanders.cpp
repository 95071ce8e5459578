#include "actors/cluster_autoscaler/expanders.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "actors/cluster_autoscaler/groups.h"
#include "api/node_groups.h"
#include "base/input_error.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/resources.h"
#include "doc/parse.h"
#include "doc/tree.h"

namespace ksched::cluster_autoscaler {

namespace {

double wasteOf(const Cluster& cluster, const Expansion& expansion) {
  Resources asked;
  for (const PodId pod : expansion.estimate.pods) asked.add(cluster.footprint(pod).requests, 1);
  const Resources size(*expansion.made->node.status.capacity);
  const auto unused = [&](std::int64_t each, std::int64_t used) {
    const double all = static_cast<double>(each) * static_cast<double>(expansion.estimate.nodes);
    return all > 0 ? (all - static_cast<double>(used)) / all : 0;
  };
  return unused(size.cpu, asked.cpu) + unused(size.memory, asked.memory);
}

// The highest priority with a pattern that the group matches. A map with any fault in it gives none.
std::optional<std::int64_t> priorityOf(const Cluster& cluster, Symbol group) {
  const Symbol* text = configText(cluster, api::kAutoscalerPrioritiesMap, "priorities");
  std::optional<std::int64_t> highest;
  try {
    for (const doc::Tree& level : text != nullptr ? doc::parseOneText(text->text()) : doc::Tree()) {
      if (!parseInteger(level.key()) || !level.isArray()) return std::nullopt;
      for (const doc::Tree& item : level) {
        const RE2 pattern(item.text(), RE2::Quiet);
        if (!pattern.ok()) return std::nullopt;
        if (RE2::PartialMatch(group.str(), pattern)) highest = std::max(highest, parseInteger(level.key()));
      }
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return highest;
}

// The lowest is the best.
double costOf(const Cluster& cluster, std::string_view expander, const Expansion& expansion) {
  if (expander == "least-waste") return wasteOf(cluster, expansion);
  if (expander == "most-pods") return -static_cast<double>(expansion.estimate.pods.size());
  if (expander == "least-nodes") return static_cast<double>(expansion.estimate.nodes);
  return expander == "priority" ? -static_cast<double>(priorityOf(cluster, expansion.group).value_or(INT64_MIN)) : 0;
}

}  // namespace

std::vector<const Expansion*> bestOf(const Cluster& cluster, const Flags& flags,
                                     const std::vector<Expansion>& expansions) {
  std::vector<const Expansion*> best;
  best.reserve(expansions.size());
  for (const Expansion& expansion : expansions) best.push_back(&expansion);
  for (const std::string_view expander : split(flags.text("expander", "least-waste"), ",")) {
    if (best.size() < 2 || expander == "random") break;
    const auto cost = [&](const Expansion* one) { return costOf(cluster, expander, *one); };
    const double least = cost(*std::ranges::min_element(best, {}, cost));
    std::erase_if(best, [&](const Expansion* one) { return cost(one) > least; });
  }
  return best;
}

}  // namespace ksched::cluster_autoscaler
