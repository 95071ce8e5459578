#pragma once

#include "api/config_map.h"
#include "api/vpod.h"
#include "load/codec.h"

namespace ksched::load {

// Keys match in any case, as in Go.
template <>
const Codec& codecOf<api::VPodPlugin>();

// Parses the two lists of a Knative policy ConfigMap. Throws InputError, naming the ConfigMap and the key.
api::VPodPolicy readVPodPolicy(const api::ConfigMap& configMap);

}  // namespace ksched::load
