#include "load/input_files.h"

#include <algorithm>

#include "base/input_error.h"

namespace ksched::load {
namespace {

namespace fs = std::filesystem;

std::uint64_t sizeOrZero(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

bool isClusterDump(const fs::path& folder) {
  return (fs::exists(folder / "nodes.json") || fs::exists(folder / "nodes.yaml")) &&
         std::any_of(fs::directory_iterator(folder), {}, [](const fs::directory_entry& entry) {
           return fs::exists(entry.path() / "pods.json") || fs::exists(entry.path() / "pods.yaml");
         });
}

std::vector<fs::directory_entry> entriesOf(const fs::path& folder) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool isOwnFolder(const fs::directory_entry& entry) {
  return entry.is_directory() && !entry.is_symlink() && !entry.path().filename().string().starts_with('.');
}

void listFolder(const fs::path& folder, bool recursive, std::vector<InputFile>& files);

void listEntries(const fs::path& folder, bool recursive, std::vector<InputFile>& files) {
  for (const fs::directory_entry& entry : entriesOf(folder)) {
    const std::string path = entry.path().string();
    if (entry.is_directory()) {
      if (recursive && isOwnFolder(entry)) listFolder(entry.path(), recursive, files);
    } else if (isDocumentName(path) && !entry.is_other()) {
      files.push_back({.path = path, .named = false, .size = sizeOrZero(path)});
    }
  }
}

void listFolder(const fs::path& folder, bool recursive, std::vector<InputFile>& files) {
  if (!isSupportArchive(folder)) return listEntries(folder, recursive, files);
  std::vector<InputFile> all;
  listEntries(folder, true, all);
  for (InputFile& file : all) {
    file.place = placeOf(fs::path(file.path).lexically_relative(folder).generic_string());
    if (file.place.collector != Collector::None) files.push_back(std::move(file));
  }
}

// An unpacked archive often has a folder or two around it: must-gather.local.1/IMAGE/.
void listArchivesBelow(const fs::path& folder, int depth, std::vector<InputFile>& files) {
  for (const fs::directory_entry& entry : entriesOf(folder)) {
    if (!isOwnFolder(entry)) continue;
    if (isSupportArchive(entry.path())) {
      listFolder(entry.path(), true, files);
    } else if (depth > 1) {
      listArchivesBelow(entry.path(), depth - 1, files);
    }
  }
}

}  // namespace

bool isDocumentName(std::string_view path) {
  if (path.substr(path.rfind('/') + 1).starts_with('.')) return false;
  if (path.ends_with(".gz")) path.remove_suffix(3);
  const std::string extension = lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

std::vector<InputFile> listFiles(const std::vector<std::string>& paths, bool recursive) {
  std::vector<InputFile> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; path == "-" || !fs::is_directory(path, ignored)) {
      files.push_back({.path = path, .size = path == "-" ? 0 : sizeOrZero(path)});
      continue;
    }
    const std::size_t before = files.size();
    try {
      listFolder(path, recursive || isClusterDump(path), files);
      if (files.size() == before) listArchivesBelow(path, 2, files);
    } catch (const fs::filesystem_error& error) {
      throw InputError({Symbol(error.path1().string())}, error.code().message());
    }
    if (files.size() == before) {
      throw InputError({Symbol(path)}, concat("the folder has no .yaml, .yml or .json file",
                                              recursive ? "" : "; -R reads the folders in it too"));
    }
  }
  return files;
}

}  // namespace ksched::load
