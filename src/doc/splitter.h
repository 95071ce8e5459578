#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "doc/json_text.h"
#include "doc/piece.h"
#include "doc/read_ahead.h"
#include "doc/source.h"

namespace ksched::doc {

// Cuts a stream into pieces, holding little more than one in memory. The stream may mix YAML and JSON documents, with
// or without `---` between them, and the container logs of `kubectl cluster-info dump`.
class Splitter {
 public:
  static constexpr std::size_t kWholeDocuments = SIZE_MAX;

  // A List is cut between items whenever `sliceBytes` of them have gathered.
  Splitter(Source& source, std::size_t sliceBytes);

  // False at the end.
  bool next(Piece& piece);
  // Where the last log starts, if the stream ended inside it.
  const std::optional<Origin>& cutLog() const { return cutLog_; }

 private:
  // What is known of the document being read.
  struct Document {
    bool isJson = false;
    bool isBracketed = false;  // JSON, or a List in KYAML: its brackets show where items end
    bool isArray = false;      // of objects, with no List around it
    std::string head;          // a List's text before its first item; empty until it is first cut
    std::size_t headSize = 0;
    bool inItems = false;
    JsonScanner scanner;

    // Of YAML only.
    bool isBlock = false;  // and not in brackets
    bool hasApiVersion = false;
    bool hasKind = false;
    bool hasItems = false;
    std::optional<std::size_t> itemsIndent;
    bool staysWhole = false;  // from an anchor on, or a line break that is no newline
  };

  bool findDocument();
  void skipLog();
  bool startsJson();
  bool startsKyamlList();
  bool cutJson();
  void findItems();
  bool cutYaml();
  bool endsYamlDocument(std::string_view line);
  bool startsSlice(std::string_view line);
  void emit(Piece& piece, bool continued);

  std::unique_ptr<Source> converted_;
  ReadAhead ahead_;
  const std::size_t sliceBytes_;
  std::size_t at_ = 0;  // how much of ahead_ belongs to the next piece so far
  std::optional<Document> document_;
  std::optional<Origin> cutLog_;
};

}  // namespace ksched::doc
