#pragma once

#include <string>
#include <vector>

#include "load/support_archives.h"

namespace ksched::load {

struct InputFile {
  std::string path;
  bool named = true;  // by the user, as opposed to found in a folder
  std::uint64_t size = 0;
  Place place;
};

// Whether a folder's file of that name counts as YAML or JSON.
bool isDocumentName(std::string_view path);

// Folders give their YAML and JSON files, by name. The folder of a `cluster-info dump` is always read whole, and that
// of a support archive gives the files that hold objects.
std::vector<InputFile> listFiles(const std::vector<std::string>& paths, bool recursive);

}  // namespace ksched::load
