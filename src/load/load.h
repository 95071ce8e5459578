#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/snapshot.h"

namespace ksched::load {

struct Options {
  Symbol defaultNamespace;  // for objects that name none; "default" if empty
  bool recursive = false;   // read the folders in folders too
  // If not empty, objects of other kinds are passed over.
  std::vector<const api::Kind*> onlyKinds;
  // Told how much of the files is read, from any thread but never from two at once. `total` is 0 for a pipe.
  std::function<void(std::uint64_t bytesRead, std::uint64_t total)> progress;
};

// Each path is a file, a folder, or `-` for standard input. Bad input throws InputError.
api::Snapshot loadSnapshot(const std::vector<std::string>& paths, const Options& options = {});

// `name` stands for the file in messages.
api::Snapshot loadText(std::string_view text, std::string_view name = "input", const Options& options = {});

}  // namespace ksched::load
