#include "world/what_if.h"

#include "actors/controllers/clone_node.h"
#include "actors/evacuation/evacuation.h"
#include "api/object.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"

namespace ksched::world {
namespace {

// The nodes' labels, as KEY=VALUE, that a selector may have meant: it is misspelt, or lacks the key's prefix.
std::vector<std::string> labelsLike(const Cluster& cluster, std::string_view selector) {
  std::vector<std::string> labels;
  for (const auto* node : cluster.all<api::Node>()) {
    for (const auto& [key, value] : node->labels()) labels.push_back(concat(key, '=', value));
  }
  sortUnique(labels);
  std::vector<std::string> longer = labels;
  std::erase_if(longer, [&](const std::string& label) { return !label.ends_with(concat('/', selector)); });
  return longer.empty() ? nearSpellings(selector, labels) : longer;
}

}  // namespace

std::vector<NodeId> chosenNodes(const Cluster& cluster, const std::vector<NodeChoice>& choices, std::string_view flag) {
  std::vector<NodeId> chosen;
  for (const NodeChoice& choice : choices) {
    const std::size_t before = chosen.size();
    std::vector<std::string> names;
    for (const auto* node : cluster.all<api::Node>()) {
      names.push_back(node->metadata.name.str());
      if (choice.selector ? choice.selector->matches(node->labels()) : names.back() == choice.text)
        chosen.push_back(cluster.nodeId(node->metadata.name));
    }
    if (chosen.size() > before) continue;
    if (choice.selector) {
      throw InputError(
          concat(flag, ": no node matches ", goQuoted(choice.text), didYouMean(labelsLike(cluster, choice.text))));
    }
    throw InputError(
        concat(flag, ": there is no node ", goQuoted(choice.text), didYouMean(nearSpellings(choice.text, names))));
  }
  sortUnique(chosen, [&](NodeId a, NodeId b) { return ByText()(cluster.nodeName(a), cluster.nodeName(b)); });
  return chosen;
}

void changeNodes(const WhatIf& whatIf, apiserver::ApiServer& server) {
  constexpr std::int64_t kMostNewNodes = 5'000;
  Cluster& cluster = server.cluster();
  // A selector must not choose the nodes that are added in their place.
  const std::vector<NodeId> drained = chosenNodes(cluster, whatIf.drain, "--drain-nodes");
  const std::vector<NodeId> lost = chosenNodes(cluster, whatIf.lose, "--lose-nodes");
  const std::vector<NodeId> gone = chosenNodes(cluster, whatIf.remove, "--remove-nodes");
  std::int64_t room = kMostNewNodes;
  for (const WhatIf::Addition& addition : whatIf.add) {
    if (addition.count > room)
      throw InputError(concat("--add-nodes: at most ", counted(kMostNewNodes, "node"), " can be added"));
    room -= addition.count;
    const NodeId like = chosenNodes(cluster, {addition.like}, "--add-nodes").front();
    for (api::ObjectPtr& made : controllers::cloneNode(cluster, like, addition.count))
      cluster.apply(Put{std::move(made)});
  }
  evacuation::drain(cluster, drained);
  evacuation::lose(server, lost);
  evacuation::remove(server, gone);
}

}  // namespace ksched::world
