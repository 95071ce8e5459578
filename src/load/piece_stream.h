#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "doc/archive.h"
#include "doc/splitter.h"
#include "load/input_files.h"

namespace ksched::load {

// A packed archive shows only on the way whether it is a support archive, whose other files are none of our business.
struct ArchiveVerdict {
  bool isSupportArchive = false;
};

// The file that a piece came from.
struct Provenance {
  bool named = true;  // by the user
  Place place;
  const ArchiveVerdict* strayIn = nullptr;  // set for a file of an archive that no collector's layout has

  bool turnedOutUnrelated() const { return strayIn != nullptr && strayIn->isSupportArchive; }
};

// The pieces of several files and archives, in order. Not thread-safe.
class PieceStream {
 public:
  explicit PieceStream(std::vector<InputFile> files) : files_(std::move(files)) {}
  explicit PieceStream(std::unique_ptr<doc::Source> text);

  bool next(doc::Piece& piece);
  // Of the last piece.
  const Provenance& provenance() const { return provenance_; }

  std::uint64_t bytesRead() const { return bytesOfEarlierFiles_ + (source_ ? source_->bytesTaken() : 0); }
  // Of the files whose size is known.
  std::uint64_t totalBytes() const;
  // Files that the user named and that hold no document.
  const std::vector<Symbol>& emptyFiles() const { return emptyFiles_; }
  // Adds what the files and their layout show the snapshot to lack.
  void noteOmissions(api::Snapshot& snapshot) const;

 private:
  bool nextOfFile(doc::Piece& piece);
  bool openNext();
  bool openNextInArchive();
  bool open(doc::Source& source);

  std::vector<InputFile> files_;
  std::size_t nextFile_ = 0;
  std::uint64_t bytesOfEarlierFiles_ = 0;

  std::unique_ptr<doc::Source> source_;
  std::optional<doc::Archive> archive_;
  std::unique_ptr<doc::Source> unzipped_;  // a file in gzip inside the archive
  std::optional<doc::Splitter> splitter_;
  Provenance provenance_;
  bool gavePiece_ = false;

  std::deque<ArchiveVerdict> verdicts_;
  std::vector<Place> places_;  // of the open archive
  std::exception_ptr strayFailure_;
  ArchiveCoverage coverage_;
  std::vector<Symbol> emptyFiles_;
  std::optional<Origin> cutLog_;
};

}  // namespace ksched::load
