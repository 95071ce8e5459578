#pragma once

#include "api/config.h"
#include "load/config_node.h"

namespace ksched::load {

// Reads one entry of pluginConfig into the profile. The arguments of a plugin that we don't know are not looked at.
void readPluginConfig(const ConfigNode& entry, api::ProfileConfig& profile, api::SchedulerConfig& config);

bool readsArgsOf(std::string_view plugin);

}  // namespace ksched::load
