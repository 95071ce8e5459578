#include "load/piece_stream.h"

#include <utility>

#include "base/input_error.h"
#include "base/lists.h"

namespace ksched::load {
namespace {

// Small enough to stay in a core's cache between splitting and decoding.
constexpr std::size_t kSliceBytes = 256U << 10;

// Troubleshoot writes `null`, `{}` or `[]` where it met no error.
bool holdsErrors(doc::Source& source) { return source.peek(kSliceBytes).find('"') != std::string_view::npos; }

}  // namespace

PieceStream::PieceStream(std::unique_ptr<doc::Source> text) : source_(std::move(text)) { open(*source_); }

bool PieceStream::next(doc::Piece& piece) {
  while (splitter_ || openNext()) {
    if (nextOfFile(piece)) return gavePiece_ = true;
    if (provenance_.named && !gavePiece_) emptyFiles_.push_back(source_->name());
    if (splitter_->cutLog()) cutLog_ = splitter_->cutLog();
    splitter_.reset();
  }
  return false;
}

bool PieceStream::nextOfFile(doc::Piece& piece) {
  try {
    return splitter_->next(piece);
  } catch (const InputError&) {
    if (provenance_.strayIn == nullptr) throw;
    if (!strayFailure_) strayFailure_ = std::current_exception();
    return false;
  }
}

std::uint64_t PieceStream::totalBytes() const {
  std::uint64_t total = 0;
  for (const InputFile& file : files_) total += file.size;
  return total;
}

void PieceStream::noteOmissions(api::Snapshot& snapshot) const {
  coverage_.judge(snapshot);
  if (cutLog_) addOnce(snapshot.omissions, "the dump ends inside a log, so later namespaces may be missing");
}

bool PieceStream::open(doc::Source& source) {
  gavePiece_ = false;
  if (provenance_.place.reportsLostPods) {
    provenance_.place.reportsLostPods = holdsErrors(source);
    return false;
  }
  splitter_.emplace(source, kSliceBytes);
  return true;
}

bool PieceStream::openNext() {
  for (;;) {
    if (archive_ && openNextInArchive()) return true;
    unzipped_.reset();
    archive_.reset();
    if (nextFile_ == files_.size()) return false;

    const InputFile& file = files_[nextFile_++];
    bytesOfEarlierFiles_ = bytesRead();
    source_ = doc::openFile(file.path);
    provenance_ = {.named = file.named, .place = file.place};
    if (doc::Archive::startsAt(*source_)) {
      archive_.emplace(*source_);
      verdicts_.emplace_back();
      continue;
    }
    const bool opened = open(*source_);
    if (file.place.collector != Collector::None) coverage_.note(provenance_.place);
    if (opened) return true;
  }
}

bool PieceStream::openNextInArchive() {
  ArchiveVerdict& verdict = verdicts_.back();
  while (archive_->nextFile()) {
    const std::string& path = archive_->path();
    if (path.empty()) return open(*archive_);
    if (!isDocumentName(path)) continue;

    const Place place = placeOf(path);
    const bool isStray = place.collector == Collector::None;
    verdict.isSupportArchive = verdict.isSupportArchive || provesCollector(path, place);
    provenance_ = {.named = false, .place = place, .strayIn = isStray ? &verdict : nullptr};
    if (provenance_.turnedOutUnrelated()) continue;
    try {
      unzipped_ = doc::fromGzip(*archive_);
      const bool opened = open(unzipped_ ? *unzipped_ : *archive_);
      if (!isStray) places_.push_back(provenance_.place);
      if (opened) return true;
    } catch (const InputError&) {
      if (!isStray) throw;
      if (!strayFailure_) strayFailure_ = std::current_exception();
    }
  }
  const std::exception_ptr failure = std::exchange(strayFailure_, nullptr);
  if (failure && !verdict.isSupportArchive) std::rethrow_exception(failure);
  for (const Place& place : std::exchange(places_, {})) {
    if (verdict.isSupportArchive) coverage_.note(place);
  }
  return false;
}

}  // namespace ksched::load
