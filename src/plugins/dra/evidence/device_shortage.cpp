#include "plugins/dra/evidence/device_shortage.h"

#include "base/phrases.h"
#include "base/text.h"
#include "evidence/wording.h"
#include "plugins/dra/evidence/claim_edits.h"
#include "plugins/dra/evidence/device_proposals.h"

namespace ksched::plugins::dra {
namespace {

using Lack = Census::Lack;

std::string entryText(const api::DeviceAttribute& attribute) {
  if (const auto* number = std::get_if<std::int64_t>(&attribute)) return concat(*number);
  if (const auto* truth = std::get_if<bool>(&attribute)) return *truth ? "true" : "false";
  if (const auto* text = std::get_if<Symbol>(&attribute)) return goQuoted(text->text());
  const auto* version = std::get_if<api::VersionText>(&attribute);
  return version != nullptr ? version->text.str() : "a list";
}
std::string entryText(const api::DeviceCapacity& capacity) { return toString(capacity.value); }

}  // namespace

Shortage::Shortage(const Cycle& cycle, const Plan& plan, const Census& sample)
    : Cause(sample.isUnsuited() ? Topic::Hardware : Topic::Room),
      cycle_(cycle),
      cluster_(cycle.cluster),
      plan_(plan),
      option_(sample.option) {}

// "2 gpu.example.com devices".
std::string Shortage::wish() const {
  const std::string noun = concat(option_.demand->deviceClassName, " device");
  return option_.wantsAll() ? concat("every matching ", noun) : counted(option_.demand->count, noun);
}

std::string Shortage::label(Obstacles obstacles) const {
  const Census nearest = censusOf(obstacles[0]);
  const Symbol deviceClass = option_.demand->deviceClassName;
  switch (nearest.lack()) {
    case Lack::Class:
      return concat("no ", deviceClass, " device");
    case Lack::Selector:
      return concat("no ", deviceClass, " device that it selects");
    case Lack::Count:
      return nearest.needed() == 1 ? concat("no ", deviceClass, " device with the capacity")
                                   : concat("fewer than ", nearest.needed(), " matching ", deviceClass, " devices");
    case Lack::Pool:
      return concat(deviceClass, " devices in an incomplete or invalid pool");
    case Lack::Feature:
      return concat(deviceClass, " devices need a feature gate that is off");
    case Lack::Attribute:
      return concat(deviceClass, " devices lack a constraint's attribute");
    case Lack::Taint:
      return concat("device taint ", toString(nearest.taint->taint));
    default:
      return concat("too few free ", deviceClass, " devices");
  }
}

std::string Shortage::onNode(const Obstacle& obstacle) const {
  const Census census = censusOf(obstacle);
  if (census.lack() == Lack::Class) return label({&obstacle, 1});
  return concat(option_.demand->deviceClassName, ": needs ", option_.wantsAll() ? "all" : concat(census.needed()), ", ",
                census.summary(cluster_));
}

std::string Shortage::stops(const Stopped& stopped) const {
  const Census nearest = censusOf(stopped.obstacles[0]);
  const std::string needs = concat(requestTitle(option_), " needs ", wish(), ", and ");
  if (nearest.lack() == Lack::Class) return concat(needs, stopped.nodes("has", "have"), " none");
  if (nearest.lack() == Lack::Selector) {
    return concat(needs, stopped.nodes("has", "have"), " none for which ", onOneLine(nearest.expression()));
  }
  if (stopped.obstacles.size() == 1) return concat(needs, stopped.nodes("has", "have"), ' ', nearest.summary(cluster_));
  const Symbol node = cluster_.nodeName(stopped.obstacles[0].node);
  if (nearest.lack() == Lack::Count) {
    return concat(needs, "none of ", stopped.who, " has that many. The nearest, ", node, ", has ",
                  nearest.summary(cluster_));
  }
  return concat(needs, node, ", the nearest of ", stopped.who, ", has ", nearest.summary(cluster_));
}

std::string Shortage::narrows(std::span<const NodeId> left) const {
  if (topic != Topic::Hardware) return "";
  return concat("only ", namesOrCount(cluster_, left), left.size() == 1 ? " has " : " have ", "the right devices");
}

void Shortage::addBackground(Obstacles obstacles, Background& out) const {
  const Census nearest = censusOf(obstacles[0]);
  if (!option_.request->exactly) {
    out.sentences.push_back(
        concat("No alternative of request ", option_.request->name, " fits; ", option_.name, " comes nearest."));
  }
  for (const auto& [id, seen] : nearest.lack() == Lack::Selector ? selectedValues(nearest, obstacles) : Values()) {
    out.sentences.push_back(
        concat("The devices that it turns down have ", id, ' ', someOf({seen.begin(), seen.end()}, 4), '.'));
  }
  if (nearest.lack() == Lack::Room) out.sentences.emplace_back("The scheduler never preempts a pod to free a device.");
}

// What the devices that the selector turns down have in place of the values that it looks for.
Shortage::Values Shortage::selectedValues(const Census& sample, Obstacles obstacles) const {
  Values values;
  for (const Obstacle& obstacle : obstacles) {
    for (const DevicePool* pool : cluster_.index<DeviceCatalog>().poolsOn(obstacle.node).pools) {
      for (const PoolDevice& device : pool->devices) {
        if (option_.firstRefusal(device) != sample.selector) continue;
        const auto collect = [&](const auto& entries) {
          for (const auto& [name, entry] : entries) {
            const std::string_view id = api::QualifiedName(name, pool->driver).id;
            if (mentionsEntry(sample.expression(), id)) values[id].insert(entryText(entry));
          }
        };
        collect(device.spec->attributes);
        collect(device.spec->capacity);
      }
    }
  }
  return values;
}

void Shortage::proposeOtherSelector(const Census& census, const Obstacle& obstacle, Proposals& out) const {
  std::vector<std::string> strings;
  for (const auto& entry : selectedValues(census, {&obstacle, 1})) {
    for (const std::string& value : entry.second) {
      if (value.starts_with('"')) strings.push_back(value.substr(1, value.size() - 2));
    }
  }
  for (const Respelling& change : respellStrings(census.expression(), strings)) {
    proposeRespelling(cycle_, option_, census.selector, change, out);
  }
  proposeDroppingSelector(cycle_, option_, census.selector, out);
}

void Shortage::propose(const Obstacle& obstacle, Proposals& out) const {
  const Census census = censusOf(obstacle);
  proposeRemakingClaim(cluster_, cycle_.pod, *option_.claim, out);
  if (census.lack() == Lack::Selector) proposeOtherSelector(census, obstacle, out);
  if (census.lack() == Lack::Room) proposeFreeingDevices(cycle_, census, census.needed(), out);
  if (census.lack() == Lack::Attribute) proposeDroppingConstraints(cycle_, *option_.claim, out);
  if (census.taint != nullptr) {
    if (census.taint->rule != nullptr) proposeDeletingRule(*census.taint->rule, out);
    proposeToleration(cycle_, option_, census.taint->taint, out);
  }
  proposeFewerDevices(cycle_, plan_, obstacle.node, census, out);
  proposeLessCapacity(cycle_, census, out);
}

}  // namespace ksched::plugins::dra
