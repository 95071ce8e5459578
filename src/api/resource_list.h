#pragma once

#include "api/quantity.h"
#include "api/symbol_map.h"

namespace ksched::api {

using ResourceList = SymbolMap<Quantity>;

void addTo(ResourceList& total, const ResourceList& more);
// Raises each entry of `total` to that of `other`.
void raiseTo(ResourceList& total, const ResourceList& other);
// Copies the entries that `list` lacks.
void fillFrom(ResourceList& list, const ResourceList& fallback);

// cpu, memory or ephemeral storage.
bool isComputeResource(Symbol resource);
bool isHugePages(Symbol resource);
// Memory, ephemeral storage or huge pages.
bool isInBytes(Symbol resource);
// What spec.resources may name.
bool isPodLevelResource(Symbol resource);
// Named in a domain other than kubernetes.io, as nvidia.com/gpu is.
bool isExtendedResource(Symbol resource);
// What the scheduler counts besides cpu, memory, ephemeral storage and pods.
bool isScalarResource(Symbol resource);

}  // namespace ksched::api
