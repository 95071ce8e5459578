#include "scheduler/gangs/gang_plugins.h"

#include "plugins/gangs/coscheduling.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"
#include "release/behaviour.h"

namespace ksched::scheduler {

const Plugin* gangPlugin(const Profile& profile, const release::Release& release, api::Dialect dialect) {
  if (dialect == api::Dialect::SchedulerPlugins) return profile.plugin<plugins::Coscheduling>();
  if (dialect == api::Dialect::Koordinator) return profile.plugin<plugins::Koordinator>();
  return dialect == plugins::nativeDialect(release) ? profile.plugin<plugins::GangScheduling>() : nullptr;
}

const Plugin* gangPlugin(const Scheduler& scheduler, const release::Release& release, api::Dialect dialect) {
  for (const Profile& profile : scheduler.profiles) {
    if (const Plugin* plugin = gangPlugin(profile, release, dialect)) return plugin;
  }
  return nullptr;
}

bool readsOtherDialect(const Scheduler& scheduler, const release::Release& release, api::Dialect dialect) {
  if (dialect != api::Dialect::SchedulerPlugins && dialect != api::Dialect::Koordinator) return false;
  const api::Dialect other =
      dialect == api::Dialect::Koordinator ? api::Dialect::SchedulerPlugins : api::Dialect::Koordinator;
  return gangPlugin(scheduler, release, dialect) == nullptr && gangPlugin(scheduler, release, other) != nullptr;
}

std::string whyNotEnforced(const release::Release& release, api::Dialect dialect) {
  if (dialect == api::Dialect::SchedulerPlugins || dialect == api::Dialect::Koordinator) {
    return concat("their profile has no Coscheduling plugin of ", nameOf(dialect),
                  "; if the real one has, pass it with --config");
  }
  const bool readsGangs =
      release.has(release::Behaviour::PodsJoinWorkloads) || release.has(release::Behaviour::PodGroupCycle);
  if (readsGangs && dialect != plugins::nativeDialect(release)) {
    return concat("this release does not read ",
                  dialect == api::Dialect::Workload ? "spec.workloadRef" : "spec.schedulingGroup");
  }
  return "their profile has no GangScheduling plugin; if the real one has, pass its --feature-gates";
}

void removeGangPlugins(Profile& profile, const release::Release& release) {
  for (const api::Dialect dialect : api::kDialects) {
    const Plugin* plugin = gangPlugin(profile, release, dialect);
    for (std::vector<const Plugin*>& point : profile.enabled) {
      if (&point != &profile.at(Point::QueueSort)) std::erase(point, plugin);
    }
    std::erase_if(profile.plugins, [plugin](const auto& one) { return one.get() == plugin; });
  }
}

}  // namespace ksched::scheduler
