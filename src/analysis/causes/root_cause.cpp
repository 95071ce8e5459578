#include "analysis/causes/root_cause.h"

#include <algorithm>
#include <span>

#include "base/phrases.h"
#include "evidence/wording.h"

namespace ksched::analysis {
namespace {

using FunnelSteps = std::span<const CauseGroup>;

std::vector<NodeId> removedBy(FunnelSteps steps) {
  std::vector<NodeId> nodes;
  for (const CauseGroup& step : steps) {
    for (const Obstacle& obstacle : step.obstacles) nodes.push_back(obstacle.node);
  }
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

// How to call the nodes that the `earlier` steps leave.
std::string lastNodes(const Cluster& cluster, const std::vector<NodeId>& nodes, FunnelSteps earlier) {
  const bool someClosed =
      std::any_of(earlier.begin(), earlier.end(), [](const CauseGroup& step) { return closesNode(step.cause->topic); });
  const bool narrowed = std::any_of(earlier.begin(), earlier.end(),
                                    [](const CauseGroup& step) { return !closesNode(step.cause->topic); });
  const std::string_view usable = someClosed ? "usable " : "";
  const std::string_view left = narrowed ? " left" : "";
  if (nodes.size() > 1) return concat("the ", counted(nodes.size(), concat(usable, "node")), left);
  const Symbol name = cluster.nodeName(nodes[0]);
  return someClosed ? concat(name, ", the only usable node", left, ',') : name.str();
}

// What the steps before the `last` ask for: the first and the final one that have words for it.
std::string narrowing(FunnelSteps funnel, std::size_t last, Background& background) {
  std::vector<std::pair<const CauseGroup*, std::string>> clauses;
  for (std::size_t i = 0; i < last; ++i) {
    if (closesNode(funnel[i].cause->topic)) continue;
    std::string clause = funnel[i].cause->narrows(removedBy(funnel.subspan(i + 1)));
    if (clause.empty()) continue;
    if (clauses.size() == 2) clauses.pop_back();
    clauses.emplace_back(&funnel[i], std::move(clause));
  }
  std::string text;
  for (const auto& [step, clause] : clauses) {
    step->cause->addBackground(step->obstacles, background);
    text += concat(text.empty() ? "" : ", and ", clause);
  }
  return text;
}

// The nodes may each have several taints, or some a cordon and some a taint.
std::string allClosed(const Survey& survey, const std::vector<NodeId>& nodes, const std::string& who,
                      Background& background) {
  NodeSet among;
  for (const NodeId node : nodes) among.insert(node);
  std::vector<CauseGroup> groups = groupByCause(survey, among);
  std::erase_if(groups, [](const CauseGroup& group) { return !closesNode(group.cause->topic); });
  std::vector<std::string> labels;
  for (const CauseGroup& group : FunnelSteps(groups).first(std::min<std::size_t>(groups.size(), 3))) {
    group.cause->addBackground(group.obstacles, background);
    labels.push_back(group.cause->label(group.obstacles));
    if (group.obstacles.size() < nodes.size())
      labels.back() += concat(" (", counted(group.obstacles.size(), "node"), ')');
  }
  if (groups.size() == 1) return groups[0].cause->stops({groups[0].obstacles, who});
  return concat(who, nodes.size() == 1 ? " is" : " are", " closed to it: ", firstOf(labels, groups.size()));
}

std::string_view confiningRule(Topic topic) {
  switch (topic) {
    case Topic::Selector:
      return "selector";
    case Topic::Volume:
      return "volume";
    case Topic::PodAffinity:
      return "pod affinity";
    case Topic::AntiAffinity:
      return "anti-affinity";
    case Topic::Spread:
      return "spread";
    default:
      return "";
  }
}

}  // namespace

std::string rootCause(const Cluster& cluster, const Survey& survey, const std::vector<CauseGroup>& funnel,
                      Background& background) {
  const FunnelSteps steps(funnel);
  std::size_t last = steps.size() - 1;
  const bool closed = closesNode(steps[last].cause->topic);
  while (closed && last > 0 && closesNode(steps[last - 1].cause->topic)) --last;

  const std::vector<NodeId> nodes = removedBy(steps.subspan(last));
  const std::string who = lastNodes(cluster, nodes, steps.first(last));
  const std::string opening = narrowing(steps, last, background);
  if (!closed) steps[last].cause->addBackground(steps[last].obstacles, background);
  std::string ending =
      closed ? allClosed(survey, nodes, who, background) : steps[last].cause->stops({steps[last].obstacles, who});
  if (opening.empty()) return ending;
  const bool startsWithName = nodes.size() == 1 && ending.starts_with(who);
  if (startsWithName && opening.ends_with(' ' + who)) return concat(opening, ", which", ending.substr(who.size()));
  return concat(opening, ". ", startsWithName ? ending : capitalized(ending));
}

std::string briefCause(const Cluster& cluster, const std::vector<CauseGroup>& funnel) {
  const CauseGroup& last = funnel.back();
  std::string label = last.cause->label(last.obstacles);
  for (auto step = funnel.rbegin() + 1; step != funnel.rend(); ++step) {
    if (step->cause->topic == Topic::Pin) return concat(label, " on ", namesOrCount(cluster, nodesOf(last.obstacles)));
    const std::string_view rule = confiningRule(step->cause->topic);
    if (!rule.empty() && step->cause->topic != last.cause->topic) return concat(label, " where its ", rule, " allows");
  }
  return label;
}

std::string rootCause(Obstacles refusals, Background& background) {
  const Obstacles first = refusals.first(1);
  first[0].cause->addBackground(first, background);
  std::vector<std::string> others;
  for (const Obstacle& other : refusals.subspan(1)) others.push_back(other.cause->onNode(other));
  if (!others.empty()) background.sentences.push_back(concat("Also: ", someOf(others), '.'));
  return first[0].cause->stops({first, ""});
}

}  // namespace ksched::analysis
