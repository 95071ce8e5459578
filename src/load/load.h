#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/snapshot.h"
#include "load/options.h"

namespace ksched::load {

// Each path is a file, a folder, or `-` for standard input. It counts its bytes in a Progress.
// Bad input throws InputError.
api::Snapshot loadSnapshot(const std::vector<std::string>& paths, const Options& options = {});

// `name` stands for the file in messages.
api::Snapshot loadText(std::string_view text, std::string_view name = "input", const Options& options = {});

// Adds the objects and warnings of `more`, as if its files had been read after those of `snapshot`.
void overlay(api::Snapshot& snapshot, const api::Snapshot& more);

}  // namespace ksched::load
