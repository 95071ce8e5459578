#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/snapshot.h"
#include "doc/piece.h"
#include "load/options.h"
#include "load/piece_stream.h"
#include "load/read_object.h"
#include "load/subtree_cache.h"

namespace ksched::load {

// A List's own type, which stands for that of items that state none.
struct ListType {
  std::string apiVersion;
  std::string kind;
};

// What one piece held.
struct Batch {
  std::vector<std::shared_ptr<api::Object>> objects;
  std::vector<std::pair<api::Object*, Symbol>> unnamed;  // each with its generateName
  std::vector<api::Object*> loneWorkloads;               // stored ones that stand outside any List
  Warnings warnings;
  Warnings refusals;
  bool hasOtherManifests = false;
  std::string serverVersion;
  std::vector<const api::Kind*> listedKinds;
  std::vector<const api::Kind*> cutKinds;
  ListType list;
  bool continued = false;
  Provenance provenance;
  std::exception_ptr failure;  // held until its archive has shown whether the file counts
  // The piece itself, if its items cannot be read until the List's last piece has told their kind.
  std::optional<doc::Piece> postponed;
};

// Turns pieces into objects, on one thread.
class PieceDecoder {
 public:
  explicit PieceDecoder(const Options& options) : options_(options) {}

  // What is no Kubernetes object is an error in a file that the user named, and is skipped in any other.
  Batch decode(doc::Piece& piece, const Provenance& provenance);
  Batch decodePostponed(doc::Piece& piece, const ListType& list);

 private:
  void fillBatch(doc::Piece& piece, const std::function<void(doc::Reader&)>& readAll);
  void readPiece(doc::Reader& in);
  void readDocument(doc::Reader& in, TypeMeta implied, std::size_t depth);
  void readList(doc::Reader& in, TypeMeta type, std::size_t depth);
  TypeMeta typeOfPlace() const;
  void readItems(doc::Reader& in, TypeMeta implied, std::size_t depth);
  void readWithoutKind(doc::Reader& in, std::size_t depth);
  bool readForeign(doc::Reader& in);
  void readTyped(doc::Reader& in, TypeMeta type);
  void passOverUnknown(doc::Reader& in, TypeMeta type);
  void keep(std::shared_ptr<api::Object> object, const Decoder& from);
  void noteRemovedVersion(doc::Reader& in, TypeMeta type);
  void warn(std::string code, const Origin& origin, const std::string& text);

  const Options& options_;
  doc::PieceParser parser_;
  SubtreeCache cache_;
  Batch batch_;
  const doc::Piece* piece_ = nullptr;
  Provenance provenance_;
  bool postpone_ = false;
};

}  // namespace ksched::load
