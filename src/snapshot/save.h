#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/snapshot.h"
#include "doc/text_writer.h"

namespace ksched::snapshot {

// Drops the ConfigMaps that neither a row nor the caller names, and the Events that explain nothing.
void dropUnread(api::Snapshot& snapshot, const std::vector<std::string>& namedConfigMaps);

// One List. As JSON, it has an object on each line.
std::string serialize(const api::Snapshot& snapshot, doc::Format format);

// Whether the file starts as serialize() starts it, in gzip or not.
bool isSavedSnapshot(const std::string& path);
std::string gzip(std::string_view bytes);

}  // namespace ksched::snapshot
