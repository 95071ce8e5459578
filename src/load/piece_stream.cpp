#include "load/piece_stream.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

namespace ksched::load {
namespace {

namespace fs = std::filesystem;

// Small enough to stay in a core's cache between splitting and decoding.
constexpr std::size_t kSliceBytes = 256U << 10;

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

void listFolder(const fs::path& folder, bool recursive, std::vector<InputFile>& files) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const std::string path = entry.path().string();
    if (entry.is_directory()) {
      const bool hidden = entry.path().filename().string().starts_with('.');
      if (recursive && !hidden && !entry.is_symlink()) listFolder(entry.path(), recursive, files);
    } else if (isDocumentName(path) && !entry.is_other()) {
      files.push_back({.path = path, .named = false, .size = sizeOrZero(path)});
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

PieceStream::PieceStream(std::unique_ptr<doc::Source> text) : source_(std::move(text)) {
  splitter_.emplace(*source_, kSliceBytes);
}

bool PieceStream::next(doc::Piece& piece) {
  while (splitter_ || openNext()) {
    if (splitter_->next(piece)) {
      gavePiece_ = true;
      return true;
    }
    if (named_ && !gavePiece_) emptyFiles_.push_back(source_->name());
    splitter_.reset();
  }
  return false;
}

std::uint64_t PieceStream::totalBytes() const {
  std::uint64_t total = 0;
  for (const InputFile& file : files_) total += file.size;
  return total;
}

bool PieceStream::openNext() {
  gavePiece_ = false;
  for (;;) {
    while (archive_ && archive_->nextFile()) {
      if (!isDocumentName(archive_->name().text())) continue;
      splitter_.emplace(*archive_, kSliceBytes);
      return true;
    }
    archive_.reset();
    if (nextFile_ == files_.size()) return false;
    const InputFile& file = files_[nextFile_++];
    source_ = doc::openFile(file.path, &bytesRead_);
    if (!doc::Archive::startsAt(*source_)) {
      named_ = file.named;
      splitter_.emplace(*source_, kSliceBytes);
      return true;
    }
    named_ = false;
    archive_.emplace(*source_);
  }
}

}  // namespace ksched::load
