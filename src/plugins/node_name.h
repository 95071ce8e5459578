#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

// A pod with spec.nodeName is bound and has no cycle, so this plugin never rejects a node.
class NodeName final : public Plugin {};

}  // namespace ksched::plugins
