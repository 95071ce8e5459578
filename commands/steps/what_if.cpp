#include "commands/steps/what_if.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "actors/controllers/rollout.h"
#include "apiserver/injections.h"
#include "base/input_error.h"
#include "base/text.h"
#include "commands/steps/flags.h"
#include "commands/steps/label_selector.h"

namespace ksched::commands {
namespace {

std::vector<world::NodeChoice> parseNodeChoices(std::string_view text, const Flag& flag) {
  constexpr std::string_view kKindPrefix = "node/";  // as `kubectl get -o name` prints
  const std::string flagName = concat("--", flag.name);
  if (text.empty()) throw InputError(flagName + ": name a node, or give a label selector");
  if (!text.starts_with(kKindPrefix) && text.find_first_of("=!(/") != std::string_view::npos) {
    return {{std::string(text), parseSelector(text, flagName)}};
  }
  std::vector<world::NodeChoice> names;
  for (std::string_view name : split(text, ",")) {
    while (name.starts_with(' ')) name.remove_prefix(1);
    if (name.starts_with(kKindPrefix)) name.remove_prefix(kKindPrefix.size());
    names.push_back({std::string(name)});
  }
  return names;
}

apiserver::AdmissionChoices admissionChoices(const Invocation& invocation) {
  apiserver::AdmissionChoices choices;
  const std::map<std::string_view, std::optional<bool>*> places{
      {"ExtendedResourceToleration", &choices.extendedResourceToleration},
      {"PodNodeSelector", &choices.podNodeSelector},
      {"Sidecars", &choices.sidecars}};
  for (const std::string& value : invocation.values(kAdmission)) {
    for (const std::string_view item : split(value, ",")) {
      const std::vector<std::string_view> sides = split(item, "=");
      const auto place = places.find(trimmed(sides.front()));
      if (place == places.end() || sides.size() != 2 || !parseBool(trimmed(sides.back()))) {
        throw InputError(concat(
            "--admission: ", goQuoted(item),
            " is not NAME=true or NAME=false, where NAME is ExtendedResourceToleration, PodNodeSelector or Sidecars"));
      }
      *place->second = parseBool(trimmed(sides.back()));
    }
  }
  return choices;
}

}  // namespace

std::vector<world::NodeChoice> nodeChoices(const Invocation& invocation, const Flag& flag) {
  std::vector<world::NodeChoice> all;
  for (const std::string& value : invocation.values(flag)) {
    const std::vector<world::NodeChoice> some = parseNodeChoices(value, flag);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

world::WhatIf whatIfOf(const Invocation& invocation) {
  world::WhatIf whatIf{.drain = nodeChoices(invocation, kDrainNodes),
                       .remove = nodeChoices(invocation, kRemoveNodes),
                       .lose = nodeChoices(invocation, kLoseNodes),
                       .hpa = *invocation.choice<controllers::HpaAim>(kHpa),
                       .admission = admissionChoices(invocation)};
  if (invocation.has(kPrune)) {
    whatIf.prune = parseSelector(invocation.value(kPrune), "--prune");
    if (whatIf.prune->empty())
      throw InputError("--prune needs a label selector, such as app.kubernetes.io/instance=web");
  }
  for (const std::string& value : invocation.values(kAddNodes)) {
    const std::size_t colon = value.find(':');
    const std::int64_t count = parseInteger(value.substr(0, colon)).value_or(-1);
    if (colon == std::string::npos || count < 0) {
      throw InputError(
          concat("--add-nodes: ", goQuoted(value), " is not COUNT:NODE, such as 3:worker-1 or 3:pool=gpu"));
    }
    for (const world::NodeChoice& like : parseNodeChoices(std::string_view(value).substr(colon + 1), kAddNodes)) {
      whatIf.add.push_back({like, count});
    }
  }
  return whatIf;
}

}  // namespace ksched::commands
