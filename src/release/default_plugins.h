#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ksched::release {

struct Setting;  // release/rule.h

// An entry of the default multiPoint list.
struct DefaultPlugin {
  std::string_view name;
  std::int32_t weight = 0;
};

std::vector<DefaultPlugin> defaultPluginsOf(Setting& setting);

}  // namespace ksched::release
