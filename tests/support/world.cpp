#include "support/world.h"

#include <algorithm>
#include <stdexcept>

#include "api/config.h"
#include "base/text.h"
#include "support/snapshots.h"

namespace ksched::test {
namespace {

std::vector<api::ObjectPtr> withoutConfigs(std::vector<api::ObjectPtr> objects) {
  std::erase_if(objects, [](const api::ObjectPtr& object) { return api::as<api::SchedulerConfig>(object) != nullptr; });
  return objects;
}

}  // namespace

World::World(std::string_view yaml, std::string_view version, std::string_view featureGates,
             const scheduler::Choices& choices)
    : snapshot(snapshotOf(yaml)), cluster(releaseOf(version, featureGates), withoutConfigs(snapshot.objects)) {
  const std::vector<const api::SchedulerConfig*> configs = snapshot.all<api::SchedulerConfig>();
  scheduler =
      scheduler::configure(configs.empty() ? nullptr : configs.back(), cluster, cluster.release(), choices, warnings);
}

PodId World::pod(std::string_view name) const {
  const std::size_t slash = name.find('/');
  const std::string_view ns = slash == std::string_view::npos ? "default" : name.substr(0, slash);
  const PodId id = cluster.podId({Symbol(ns), Symbol(name.substr(slash + 1))});
  if (!id) throw std::out_of_range(concat("no pod ", name));
  return id;
}

NodeId World::node(std::string_view name) const {
  const NodeId id = cluster.nodeId(Symbol(name));
  if (!id) throw std::out_of_range(concat("no node ", name));
  return id;
}

release::Release releaseOf(std::string_view version, std::string_view featureGates) {
  const std::optional<release::Version> parsed = release::parseVersion(version);
  if (!parsed) throw std::invalid_argument(concat("no version ", version));
  return release::Release(*parsed, featureGates);
}

}  // namespace ksched::test
