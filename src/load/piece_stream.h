#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "doc/archive.h"
#include "doc/splitter.h"

namespace ksched::load {

struct InputFile {
  std::string path;
  bool named = true;  // by the user, as opposed to found in a folder
  std::uint64_t size = 0;
};

// Whether a folder's file of that name counts as YAML or JSON.
bool isDocumentName(std::string_view path);

// Folders give their YAML and JSON files, by name. The folder of a `cluster-info dump` is always read whole.
std::vector<InputFile> listFiles(const std::vector<std::string>& paths, bool recursive);

// The pieces of several files and archives, in order. Not thread-safe.
class PieceStream {
 public:
  explicit PieceStream(std::vector<InputFile> files) : files_(std::move(files)) {}
  explicit PieceStream(std::unique_ptr<doc::Source> text);

  bool next(doc::Piece& piece);
  // Whether the user named the file of the last piece.
  bool inNamedFile() const { return named_; }
  std::uint64_t bytesRead() const { return bytesRead_; }
  // Of the files whose size is known.
  std::uint64_t totalBytes() const;
  // Files that the user named and that hold no document.
  const std::vector<Symbol>& emptyFiles() const { return emptyFiles_; }

 private:
  bool openNext();

  std::vector<InputFile> files_;
  std::size_t nextFile_ = 0;
  std::uint64_t bytesRead_ = 0;
  std::unique_ptr<doc::Source> source_;
  std::optional<doc::Archive> archive_;
  std::optional<doc::Splitter> splitter_;
  bool named_ = true;
  bool gavePiece_ = false;
  std::vector<Symbol> emptyFiles_;
};

}  // namespace ksched::load
