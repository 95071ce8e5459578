#pragma once

#include <string>

#include "api/object.h"
#include "api/snapshot.h"
#include "base/warning.h"

// What the API server refuses in a manifest that makes no pod by itself, or that changes a stored object.
namespace ksched::apiserver {

// The path of a field that the manifest changes and no update may; empty if there is none that we keep.
std::string immutableChange(const api::Object& stored, const api::Object& manifest);

// For each manifest that would be refused so, or for a range that contradicts itself.
Warnings refusedUpdates(const api::Snapshot& snapshot);

}  // namespace ksched::apiserver
