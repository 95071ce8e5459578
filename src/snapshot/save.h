#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "api/snapshot.h"
#include "doc/text_writer.h"

namespace ksched::snapshot {

// Drops the ConfigMaps that neither a row nor the caller names, and the Events that explain nothing.
void dropUnread(api::Snapshot& snapshot, const std::vector<std::string>& namedConfigMaps);

enum class Packing : std::uint8_t { Plain, Gzip };

// One List. As JSON, it has an object on each line. Its parts are written and packed on every core.
void serialize(const api::Snapshot& snapshot, doc::Format format, Packing packing, const doc::Sink& sink);

// Whether the file starts as serialize() starts it, in gzip or not.
bool isSavedSnapshot(const std::string& path);

}  // namespace ksched::snapshot
